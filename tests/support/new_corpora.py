"""New corpora as copies of one that the migrations made, which would otherwise be a third of a typical test."""

import secrets
import shutil
from contextlib import closing

from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import times


def make_template(location):
    Corpus(location).close()
    return location


def copy_file(template, path):
    shutil.copy(template, path)
    return make_own(str(path))


def make_own(location):
    """Gives a copy the secret, first snapshot and age of a corpus that was made just now."""
    with closing(Database(location)) as database, database.engine.connect() as connection:
        connection.execute(schema.corpus.update().values(secret=secrets.token_bytes(32)))
        connection.execute(schema.revisions.update().values(nonce=secrets.randbits(63), committed_at=times.now()))
    return location

"""No byte of a forgotten account stays in a SQLite corpus's files, and writes do not wait while they are wiped."""

import random
import re
import sqlite3
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

import pytest
from sqlalchemy import event

from gitcontribute import StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history import wiping
from gitcontribute_server.corpus.history.forget import forget_actors
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.readings import Findings, Sighting
from support.released import ReleasedCorpus

pytestmark = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


def file_contents(database):
    files = [each for each in Path(database).parent.glob(f"{Path(database).name}*") if each.is_file()]
    # In a process that has the corpus open, closing a descriptor of it would drop SQLite's locks.
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


def statuses(response):
    return [str(result.status) for result in response.results]


def see(corpus, numbers):
    """Records accounts whose logins, of many lengths, hold `mark`, their number and `x`."""
    for at in range(0, len(numbers), 100):
        sequence = corpus.tick().sequence
        logins = {n: f"mark{n}x{'y' * (n * 7 % 25)}" for n in numbers[at : at + 100]}
        seen = (Sighting(n, None, pb.ACTOR_KIND_USER, login, sequence) for n, login in logins.items())
        corpus.record("127.0.0.1", [Findings([each]) for each in seen])


def marks_in_files(database):
    return {int(number) for number in re.findall(rb"mark(\d+)x", file_contents(database))}


def forget(corpus, numbers):
    for at in range(0, len(numbers), 100):
        forget_actors(corpus, pb.ForgetActorsRequest(refs=[f"github:id:{n}" for n in numbers[at : at + 100]]))


def check_integrity(corpus):
    with corpus.database.outside_transaction() as session:
        assert session.cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.fixture
def crowd(corpus):
    """Recorded in no order, so that SQLite has moved rows between pages."""
    numbers = random.Random(5).sample(range(1, 100_000), 2000)
    see(corpus, numbers)
    return numbers


def test_the_bytes_leave_every_file(hub, client, database, sync, ada):
    hub.rename(ada, "lovelace")
    for number in range(3):
        hub.edit(ada, followers=number)
        sync("lovelace", "bob")
    traces = (b"lovelace", b"Ada Example", b"ada@example.org")
    assert all(trace in file_contents(database) for trace in traces)
    client.corpus.forget_actors(["lovelace"])
    assert [trace for trace in traces if trace in file_contents(database)] == []


def test_a_reader_that_blocks_the_wipe_fails_the_call_and_a_repeat_ends_it(client, corpus, database, sync, ada):
    sync("ada")
    event.listen(corpus.database.engine, "checkout", lambda link, *_: link.execute("PRAGMA busy_timeout = 50"))
    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM actors").fetchall()
        with pytest.raises(StorageUnavailableError, match="keeps a read open"):
            forget_actors(corpus, pb.ForgetActorsRequest(refs=["ada"]))
    assert b"ada@example.org" in file_contents(database)
    assert statuses(client.corpus.forget_actors(["ada"])) == ["already_forgotten"]
    assert b"ada@example.org" not in file_contents(database)


@pytest.fixture
def stayers(corpus, database, crowd, monkeypatch):
    """Those who are left once the accounts with a stray copy are forgotten, by `secure_delete` alone."""
    with corpus.database.outside_transaction() as session:
        session.cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    copies = Counter(re.findall(rb"mark(\d+)x", file_contents(database)))
    usual = median(copies.values())
    copied = [int(number) for number, count in copies.items() if count > usual]
    with monkeypatch.context() as patch:
        patch.setattr(wiping, "_zero_gaps", lambda *_: None)
        forget(corpus, copied)
    assert marks_in_files(database) & set(copied), "SQLite left no copies, so there is nothing to test"
    return set(crowd) - set(copied)


def test_copies_that_sqlite_left_between_rows_go_too(corpus, database, stayers):
    forget(corpus, [stayers.pop()])
    assert marks_in_files(database) == stayers
    check_integrity(corpus)


def test_writes_go_on_during_a_wipe_and_bring_nothing_back(corpus, database, stayers, monkeypatch):
    zero_gaps, newcomers = wiping._zero_gaps, list(range(100_001, 1_000_000, 1501))
    with closing(Corpus(database)) as other, ThreadPoolExecutor(1) as thread:

        def after_a_write(*arguments):
            monkeypatch.setattr(wiping, "_zero_gaps", zero_gaps)
            thread.submit(see, other, newcomers[::2]).result(timeout=60)
            zero_gaps(*arguments)

        monkeypatch.setattr(wiping, "_zero_gaps", after_a_write)
        forget(corpus, [stayers.pop()])
        see(other, newcomers[1::4])
        see(corpus, newcomers[3::4])

        assert marks_in_files(database) == {*stayers, *newcomers}
    check_integrity(corpus)


def test_two_at_once_do_not_block_each_other(corpus, database, crowd):
    with closing(Corpus(database)) as other, ThreadPoolExecutor(2) as threads:
        list(threads.map(forget, [corpus, other], [crowd[:300], crowd[300:600]]))
        assert marks_in_files(database) == set(crowd[600:])
    check_integrity(corpus)


@pytest.mark.bare_database
def test_the_first_releases_free_pages_are_cleared_once(hub, database, monkeypatch):
    ReleasedCorpus(database, hub)
    with closing(sqlite3.connect(database)) as release:
        release.executescript("PRAGMA secure_delete = FAST; CREATE TABLE pruned (text)")
        release.execute("INSERT INTO pruned VALUES (?)", ["mark1x " * 200_000])
        release.executescript("DROP TABLE pruned")
    with closing(Corpus(database)) as corpus:
        assert marks_in_files(database) == {1}
        forget(corpus, [1])
        assert marks_in_files(database) == set()
        monkeypatch.setattr(wiping, "_rewrite", lambda _: pytest.fail("It was rewritten again."))
        forget(corpus, [2])

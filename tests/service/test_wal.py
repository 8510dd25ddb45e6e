"""SQLite's write-ahead log."""

import sqlite3
from contextlib import closing

from gitcontribute_server.corpus.store import Corpus


def test_a_copy_that_lost_the_mode_is_written_beside_a_reader(tmp_path):
    original, copy = str(tmp_path / "original.db"), str(tmp_path / "copy.db")
    Corpus(original).close()
    with closing(sqlite3.connect(original)) as connection:
        connection.execute("VACUUM INTO ?", [copy])

    with closing(Corpus(copy)) as corpus, corpus.database.reading() as reader:
        assert reader.cursor.execute("SELECT last_id FROM corpus").fetchall() == [(0,)]
        with corpus.database.writing() as writer:
            writer.cursor.execute("UPDATE corpus SET last_id = 1")
        assert reader.cursor.execute("SELECT last_id FROM corpus").fetchall() == [(0,)]


def test_the_log_shrinks_again_after_a_large_write(tmp_path):
    with closing(Corpus(str(tmp_path / "corpus.db"))) as corpus:
        for statement in ("CREATE TABLE large AS SELECT zeroblob(70000000)", "UPDATE corpus SET last_id = 1"):
            with corpus.database.writing() as writer:
                writer.cursor.execute(statement)
        assert (tmp_path / "corpus.db-wal").stat().st_size <= 64 * 1024 * 1024

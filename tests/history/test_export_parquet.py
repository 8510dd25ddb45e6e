"""Parquet, as DuckDB and pandas read it, and the description of the columns."""

import json
import subprocess
import sys
from datetime import date, datetime

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from gitcontribute_server.corpus.export import parquet, stream
from gitcontribute_server.sandbox import add_project
from support.reading import YEAR_2025

IN_DUCKDB = {
    "text": "VARCHAR",
    "list": "VARCHAR[]",
    "integer": "BIGINT",
    "boolean": "BOOLEAN",
    "timestamp": "TIMESTAMP WITH TIME ZONE",
    "date": "DATE",
}
IN_PANDAS = {"text": "str", "integer": "Int64", "boolean": "boolean", "timestamp": "datetime64[us, UTC]"}
FROM_JSON = {"list": str.split, "timestamp": datetime.fromisoformat, "date": date.fromisoformat}


@pytest.fixture
def filled(hub, client, sync, ada):
    add_project(hub.projects, "works", items=60, **YEAR_2025)
    sync("ada", "bob")
    client.github.sync_projects(["works"], **YEAR_2025)


@pytest.mark.parametrize("pseudonymize", [False, True])
def test_it_holds_what_json_does_with_the_described_types(monkeypatch, tmp_path, exported, filled, pseudonymize):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 100)
    monkeypatch.setattr(parquet, "PIECE_BYTES", 1000)
    files, as_json = exported("parquet", pseudonymize=pseudonymize), exported(pseudonymize=pseudonymize)
    described = json.loads(files["columns.json"])

    for listed in json.loads(files["manifest.json"])["files"]:
        path = tmp_path / listed["name"]
        path.write_bytes(files[path.name])
        types = {column["name"]: column["type"] for column in described[path.name]["columns"]}
        expected = [
            {name: cell if cell is None else FROM_JSON.get(types[name], lambda same: same)(cell) for name, cell in row}
            for row in (json.loads(line).items() for line in as_json[f"{path.stem}.jsonl"].splitlines())
        ]
        assert pq.read_table(path).to_pylist() == expected
        assert listed["rows"] == len(expected)

        nulls = [sum(row[name] is None for row in expected) for name in types]
        table = duckdb.read_parquet(str(path))
        assert list(map(str, table.types)) == [IN_DUCKDB[each] for each in types.values()]
        assert list(table.aggregate("count(*) - count(COLUMNS(*))").fetchall()[0]) == nulls
        frame = pd.read_parquet(path)
        assert list(map(str, frame.dtypes)) == [IN_PANDAS.get(each, "object") for each in types.values()]
        assert frame.isna().sum().tolist() == nulls
    assert pq.read_metadata(tmp_path / "contribution_days.parquet").num_row_groups == 8


def test_its_bytes_do_not_depend_on_how_the_corpus_is_read(monkeypatch, exported, filled):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 100)
    at_once = exported("parquet")
    monkeypatch.setattr(stream, "_ROWS_IN_MEMORY", 1)
    assert exported("parquet") == at_once


def test_every_column_is_described(exported):
    files = exported()
    described = json.loads(files["columns.json"])
    for listed in json.loads(files["manifest.json"])["files"]:
        columns = described[listed["name"]]["columns"]
        assert [column["name"] for column in columns if column["description"].endswith(".")] == listed["columns"]
    assert described["actors.jsonl"]["left_out"] == ["public_email"]
    [state] = [column for column in described["project_items.jsonl"]["columns"] if column["name"] == "state"]
    assert state["values"]["approved"] == "It approved."


def test_without_pyarrow_it_says_what_to_install(tmp_path):
    program = "import sys; sys.modules['pyarrow'] = None\nfrom gitcontribute_server.cli.main import main; main()"
    (tmp_path / "corpus.db").touch()
    command = [sys.executable, "-c", program, "export", "data", "--database", "corpus.db", "--format"]
    done = subprocess.run([*command, "parquet"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "extra `parquet`" in done.stderr) == (2, 1, True), done.stderr
    assert subprocess.run([*command, "csv"], cwd=tmp_path, capture_output=True).returncode == 0

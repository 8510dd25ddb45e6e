"""No text of others runs as a formula, whichever separator a spreadsheet takes a CSV file to have."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitcontribute_server.model.spreadsheets import inert


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_no_separator_makes_a_formula_of_an_exported_text(hub, sync, exported):
    hub.add_user("mallory", name="x;=1+1;", bio='one\n=2+2\t@SUM(A1);"=3+3; -4', company="=5+5")
    sync("mallory", facets=["profile"])
    text = exported("csv")["actors.csv"].decode("utf-8-sig")
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)] == [], separator


@given(st.text("a ;\t\r\n'\"=-@", max_size=8))
def test_the_manuals_rule_gives_the_text_back(text):
    assert re.sub(r"(^|[;\t\r\n])'", r"\1", inert(text)) == text

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period, parse_duration, parse_period, settled_until


def span(start, end):
    return Period(*(datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (start, end)))


@pytest.mark.parametrize(
    ("spellings", "start", "end"),
    [
        (["2025", " 2025 ", "2025..2025"], "2025-01-01", "2026-01-01"),
        (["2025Q4", "2025-q4", "Q4 2025", "q4/2025"], "2025-10-01", "2026-01-01"),
        (["2025H1", "2025Q1..2025Q2"], "2025-01-01", "2025-07-01"),
        (["2024-02", "2024/2", "2024-02-01..2024-02-29", "2024.2.1 .. 2024.2.29"], "2024-02-01", "2024-03-01"),
        (["2025-03-31"], "2025-03-31", "2025-04-01"),
        (["2025-01-01T12:00:00+02:00..2025-01-02T10:00Z"], "2025-01-01T10:00", "2025-01-02T10:00"),
    ],
)
def test_spellings_of_one_period(spellings, start, end):
    assert {parse_period(each) for each in spellings} == {span(start, end)}


def test_open_ended_periods_stop_where_a_sync_can_cover():
    assert parse_period("90d") == Period(settled_until() - timedelta(days=90), settled_until())
    assert parse_period("2020..").end == settled_until()


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2025", "day or the month first"),
        ("2025-02-30", "no date"),
        ("2025-13", "no date"),
        ("2025-00", "no date"),
        ("2025Q5", "no period"),
        ("", "no period"),
        ("..2025", "no period"),
        ("2025..2023", "empty"),
        ("0d", "empty"),
        ("0025", "between the years"),
        ("2025-01-01T00:00..2025-02-01T00:00", "no offset"),
    ],
)
def test_a_bad_period_names_its_cause(written, cause):
    with pytest.raises(InputError, match=cause):
        parse_period(written)


def test_a_year_stays_whole_and_more_is_cut_at_new_year():
    assert list(map(str, parse_period("2024-07..2025-06").years())) == ["2024-07-01..2025-06-30"]
    assert list(map(str, parse_period("2023Q4..2025-01").years())) == ["2023Q4", "2024", "2025-01"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(datetime(2000, 1, 1).date(), datetime(2030, 1, 1).date()), st.integers(1, 1500))  # noqa: DTZ001
def test_pieces_tile_the_period_and_read_back(first, days):
    start = datetime(first.year, first.month, first.day, tzinfo=UTC)
    period = Period(start, start + timedelta(days))
    for pieces in (period.years(), period.months()):
        assert [piece.start for piece in pieces] + [period.end] == [period.start] + [piece.end for piece in pieces]
        assert all(parse_period(str(piece)) == piece and (piece.end - piece.start).days <= 366 for piece in pieces)


def test_durations():
    assert [parse_duration(each) for each in ("36h", "1.5D", "2160 m")] == [timedelta(hours=36)] * 3
    with pytest.raises(InputError, match="no duration"):
        parse_duration("7")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("12m", "2023-03-30..2024-03-29"),
        ("1y", "2023-03-30..2024-03-29"),
        ("1 month", "2024-02-29..2024-03-29"),
        ("last-month", "2024-02"),
        ("Last Quarter", "2023Q4"),
        ("last-year", "2023"),
    ],
)
def test_periods_that_roll(monkeypatch, written, expected):
    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return cls(2024, 3, 31, 12, tzinfo=tz)

    monkeypatch.setattr("gitcontribute_server.inputs.periods.datetime", Clock)
    assert str(parse_period(written)) == expected

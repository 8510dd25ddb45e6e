"""Excel workbooks. Every visible sheet with a column of logins is read."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.inputs.roster_files.header import HEADER_WITHIN_ROWS, Row, find_header
from gitcontribute_server.inputs.roster_files.limits import MAX_CELLS, MAX_UNPACKED_MB, PastLimit, TooManyCells
from gitcontribute_server.inputs.roster_files.source import Source
from gitcontribute_server.inputs.roster_files.table import read_table, read_without_header

_TAGS_PER_CELL = 4
_XML_PART = re.compile(r"\.(xml|rels)$", re.IGNORECASE)
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
)


def read_workbook(source: Source, content: bytes) -> None:
    sheets = _sheets(content)
    headers = {name: find_header(rows[:HEADER_WITHIN_ROWS], source.column) for name, rows in sheets.items()}
    for name, rows in sheets.items():
        own = replace(source, sheet=name if len(sheets) > 1 else "")
        if header := headers[name]:
            read_table(own, header, rows)
        elif not any(headers.values()):
            read_without_header(own, rows, is_spreadsheet=True)
        elif _may_list_people(rows):
            own.omit(rows[0].line, f"no column of this sheet is headed '{source.column or 'login'}'.")


def _may_list_people(rows: Sequence[Row]) -> bool:
    """Unlike a sheet of notes, it has a column of nothing but possible logins."""
    body = rows[1:HEADER_WITHIN_ROWS]
    return bool(body) and any(all(words.is_ref(row.cell(index)) for row in body) for index in range(len(body[0].cells)))


def _sheets(content: bytes) -> dict[str, list[Row]]:
    try:
        with CalamineWorkbook.from_filelike(_Size().measured_parts(content)) as book:
            return dict(_visible_sheets(book))
    except _DAMAGE as error:
        raise InputError(f"it is not a readable workbook ({error}). Save it again, with no password.") from None


def _visible_sheets(book: CalamineWorkbook) -> Iterator[tuple[str, list[Row]]]:
    """Counts what it loads, since many sheets can share one part of the file."""
    cells = characters = 0
    for sheet in book.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
            continue
        loaded = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        last_row, last_column = loaded.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        if cells > MAX_CELLS:
            raise TooManyCells
        values = enumerate(loaded.to_python(skip_empty_area=False), 1)
        rows = [row for line, each in values if any(each) and (row := Row.of(line, map(_text, each))).cells]
        characters += sum(len(cell) for row in rows for cell in row.cells)
        _check_unpacked(characters)
        if rows:
            yield sheet.name, rows


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_MB * 10**6:
        raise PastLimit("it unpacks to", MAX_UNPACKED_MB, "MB")


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


class _Size:
    """Measures a workbook first. Loading it takes memory for every cell up to the last, and for each one's text."""

    def __init__(self) -> None:
        self._cells_in_earlier_sheets = 0
        self._shared_lengths: list[int] = []
        self._shared_uses: Counter[str] = Counter()
        self._start_part()

    def measured_parts(self, content: bytes) -> io.BytesIO:
        """The workbook with its XML parts alone, so that the reader is handed nothing that was not measured."""
        kept, tags = io.BytesIO(), 0
        with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(kept, "w") as copy:
            parts = {each.filename: each for each in archive.infolist() if _XML_PART.search(each.filename)}
            _check_unpacked(sum(part.file_size for part in parts.values()))
            for name, part in parts.items():
                with archive.open(part) as packed:
                    xml = packed.read(part.file_size)  # the stated size may be a lie
                tags += xml.count(b"<")
                if tags > _TAGS_PER_CELL * MAX_CELLS:
                    raise TooManyCells
                parser = expat.ParserCreate()
                parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._characters
                parser.Parse(xml, True)
                copy.writestr(name, xml)
                self._cells_in_earlier_sheets += self._height * self._width
                self._start_part()
        lengths = {str(index): length for index, length in enumerate(self._shared_lengths)}
        _check_unpacked(sum(lengths.get(index, 0) * uses for index, uses in self._shared_uses.items()))
        kept.seek(0)
        return kept

    def _start_part(self) -> None:
        self._row = self._column = self._height = self._width = 0
        self._is_shared = self._in_shared_table = False

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        match name.rpartition(":")[2]:
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c":
                self._column, self._is_shared = self._column + 1, attributes.get("t") == "s"
                if address := re.fullmatch(r"([A-Z]{1,9})([0-9]+)", attributes.get("r", "").upper()):
                    self._column = sum((ord(each) - 64) * 26**power for power, each in enumerate(address[1][::-1]))
                    self._row = int(address[2])
            case "v" | "is":
                self._height, self._width = max(self._height, self._row), max(self._width, self._column)
                if self._cells_in_earlier_sheets + self._height * self._width > MAX_CELLS:
                    raise TooManyCells
            case "si":
                self._in_shared_table = True
                self._shared_lengths.append(0)

    def _characters(self, text: str) -> None:
        if self._in_shared_table:
            self._shared_lengths[-1] += len(text)
        elif self._is_shared:
            self._shared_uses[text.strip()] += 1

"""Others' text in a spreadsheet's cell."""

import re

_SIGN = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
_FORMULA = re.compile(rf"['\t\r]|\s*{_SIGN}")
# Where a spreadsheet splits at semicolons or tabs, as Excel does in much of Europe, it ignores our quotes. So a cell
# can begin after any of these characters.
_BEFORE_INNER_FORMULA = re.compile(rf"""[;\t\r\n](?='|(?:"|[^\S\t\r\n])*{_SIGN})""")


def inert(text: str) -> str:
    """Puts a `'` before what could run as a formula, and before a `'` there, so that dropping one always undoes it."""
    return "'" * bool(_FORMULA.match(text)) + _BEFORE_INNER_FORMULA.sub(r"\g<0>'", text)

"""Others' text in a spreadsheet's cell."""

import re

_FORMULA = re.compile(r"['\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def inert(text: str) -> str:
    """Puts a `'` before what could run as a formula, and before a `'`, so that dropping one always undoes it."""
    return f"'{text}" if _FORMULA.match(text) else text

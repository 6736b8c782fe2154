"""What spreadsheet programs do to text, and a row key that they leave alone."""

import hashlib
import re
import unicodedata
from typing import NamedTuple, Self

from rentl_core.files.sheets import unguard
from rentl_schemas.lines import Line

_EDGE = " \t\r\n"
_BREAK = re.compile(r"(?:\r|_x000[dD]_)+\n?")
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE_OR_ERROR = re.compile(
    rf"\d{{4}}-\d\d-\d\d(?: [\d:]+)?|\d\d?[-.] ?{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d\d?月\d\d?日"
    r"|#(?:NAME\?|VALUE!|REF!|N/A|DIV/0!|ERROR!)|Err:\d+",
    re.IGNORECASE,
)
_VALUE = re.compile(r"[-+($€£¥]*\d[\d.,:/ %$€)-]*(?:E[-+]?\d+|[AP]M)?|TRUE|FALSE|WAHR|FALSCH|VRAI|FAUX")
_KEY = re.compile(r"([A-Za-z0-9-]+)\.(\w{12})\.(\w{8})\.(\w{8})\.(\d{1,9})\.(\d{1,9})(?:\.(\w{8}))?(\.all)?", re.ASCII)


class RowKey(NamedTuple):
    """Ties a row to its line, and to the translation that it showed, whatever happens to the other cells."""

    language: str
    content: str
    line_id: str
    translation: str
    number: int
    """Which of the equal lines of its scene this is, and of how many."""
    equals: int
    comment: str | None = None
    """The comment that the row showed, if any."""
    has_repeats: bool = False
    """Whether the row also stands for the line's repeats."""

    def __str__(self) -> str:
        return ".".join(str(part) for part in self[:-1] if part is not None) + ".all" * self.has_repeats

    @classmethod
    def parse(cls, cell: str) -> Self | None:
        if not (found := _KEY.fullmatch(cell.strip())):
            return None
        return cls(found[1], found[2], found[3], found[4], int(found[5]), int(found[6]), found[7], bool(found[8]))


def digest(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def content_digest(line: Line) -> str:
    return digest(f"{line.scene_id or ''}\0{line.speaker or ''}\0{line.text}", 12)


def gist(cell: str) -> str:
    """Equal for two texts that differ only by what saving a sheet may change."""
    return unicodedata.normalize("NFC", _BREAK.sub("\n", unguard(cell.lstrip(" "))).strip())


def as_translation_of(source: str, cell: str) -> str:
    """The cell with the source's line ends, and with its edge whitespace where the cell has none of its own."""
    text = _BREAK.sub("\n", cell).strip("\n")
    text = text.replace("\n", "\r\n") if "\r\n" in source else text
    before = source[: len(source) - len(source.lstrip(_EDGE))]
    after = source[len(source.rstrip(_EDGE)) :] if source.strip(_EDGE) else ""
    text = before + text.lstrip(_EDGE) if before else text
    return text.rstrip(_EDGE) + after if after else text


def is_date_or_error(cell: str) -> bool:
    return bool(_DATE_OR_ERROR.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    """Whether a spreadsheet may have rewritten the cell as a number, a date or a truth value."""
    return is_date_or_error(cell) or bool(_VALUE.fullmatch(cell.strip()))


def lost_characters(original: str, cell: str) -> bool:
    """Whether the cell is the original after a save in an encoding that lacks some of its characters."""
    original, cell = gist(original), gist(cell)
    if original == cell or original.isascii() or len(cell) > 2 * len(original):
        return False
    # Windows writes a question mark for each UTF-16 unit that it cannot encode, or else a look-alike.
    at = 0
    for character in original:
        bare = unicodedata.normalize("NFKD", character)[0]
        forms = (character,) if character.isascii() else (character, "??" if character > "\uffff" else "?", "?", bare)
        form = next((form for form in forms if cell.startswith(form, at)), None)
        if form is None:
            return False
        at += len(form)
    return at == len(cell)

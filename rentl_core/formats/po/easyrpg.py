"""The PO files that EasyRPG's `lcftrans` makes of an RPG Maker 2000 or 2003 game."""

import re
from itertools import groupby

from rentl_core.formats.po.document import PoFile
from rentl_core.formats.po.syntax import Entry
from rentl_core.formats.wrapping import Wrapper
from rentl_core.markup.base import markup_for
from rentl_core.markup.easyrpg import FIXED_ROWS, NEW_PAGE

_FILE_NAME = re.compile(r"(?:\A|/)(?:Map[0-9]{4}|RPG_RT\.l(?:db|mt)(?:\.\w+)?)\.pot?\Z", re.IGNORECASE)
# Its parser stops the game at any escape but \\, \n and \".
_CONTROL = re.compile(r"[\t\a\b\f\v]")
_PAGE_ROWS = 4
_CELLS, _CELLS_BESIDE_A_FACE = 50, 38
_FILLED_IN = {"n": 12, "v": 4}


class _Wrapper(Wrapper):
    def filled_in(self, code: str) -> int:
        return 2 if code[0] == "$" else _FILLED_IN.get(code[1:2].lower(), 0)


def is_easyrpg(file: PoFile) -> bool:
    return "lcftrans" in file.fields.get("x-createdby", "").lower() or _FILE_NAME.search(file.name) is not None


def dialect_of(entry: Entry, file: PoFile) -> str:
    return "easyrpg" if _is_message(entry, file) else f"easyrpg+{FIXED_ROWS}"


def laid_out(text: str, entry: Entry, file: PoFile) -> str:
    """The player never wraps, and drops the rows after the fourth."""
    text = _CONTROL.sub(" ", text).replace("\r", "")
    if not _is_message(entry, file) or text == entry.msgid:
        return text
    wrapper = _Wrapper(markup_for("easyrpg"))
    # The file does not say whether a face is shown. A long row of the source shows that none is.
    width = _CELLS if max(map(wrapper.cells, entry.msgid.split("\n"))) > _CELLS_BESIDE_A_FACE else _CELLS_BESIDE_A_FACE
    pages: list[str] = []
    for is_mark, group in groupby(text.split("\n"), NEW_PAGE.__eq__):
        rows = [] if is_mark else wrapper.wrap("\n".join(group), width, _PAGE_ROWS)
        pages += ("\n".join(rows[start : start + _PAGE_ROWS]) for start in range(0, len(rows), _PAGE_ROWS))
    return f"\n{NEW_PAGE}\n".join(page for page in pages if page.strip()) or text


def _is_message(entry: Entry, file: PoFile) -> bool:
    is_choice = any(comment.startswith("Choice") for comment in entry.commented("."))
    return not (is_choice or entry.context or ".lmt." in file.name.lower())

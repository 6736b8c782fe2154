"""The window's title, which is in `Game.ini`. Windows reads that file in the player's own code page."""

import re

from rentl_core.files.code_pages import pages_of
from rentl_core.files.decoding import can_encode, decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.rpgmaker.game import MARKUP, Game
from rentl_core.formats.walking import Source, one_row
from rentl_schemas.lines import LineKind, Problem

_TITLE = re.compile(rb"^Title *= *([^\r\n]*)", re.MULTILINE | re.IGNORECASE)


def visit_title(game: Game, source: Source, data: bytes) -> bytes:
    if not (found := _TITLE.search(data)):
        return data
    try:
        decoded = decode(found[1], source.name, language=game.source_language)
    except BadFile:
        source.skip("Title", found[1].decode(errors="replace"), "Its encoding cannot be told. Change it by hand.")
        return data
    if not game.markup.has_words(title := decoded.text):
        return data
    fields = {"scene_id": "title", "kind": LineKind.INTERFACE, "markup": MARKUP, "note": "The game's title."}
    new = source.offer(0, "title", title, **fields)
    if new is None or new == title or game.language is None:
        return data
    # A file in UTF-8 is meant for a player such as mkxp.
    page = "utf-8" if decoded.encoding == "utf-8" and not title.isascii() else pages_of([game.language])[0]
    if not can_encode(new, page):
        message = f"The window's title cannot be written in {page}, so it stays. Correct its line to plain letters."
        source.walk.unwritten["title"] = Problem(file=source.name, message=message)
        return data
    return data[: found.start(1)] + one_row(new).encode(page) + data[found.end(1) :]

"""What a game's macro does with a name that it is given: it may show it, or pick a file or a branch by it."""

import re
from collections.abc import Sequence

from rentl_core.formats.ks.flavours import Flavour
from rentl_core.formats.ks.pieces import Kind, Piece

SPEAKER_ATTRIBUTES = ("name", "n", "nm", "who", "speaker", "chara", "char", "名前")
_SHOWING = frozenset({"emb.exp", "ch.text", "hch.text", "ptext.text", "mtext.text", "chara_ptext.name"})
_STRING = r"""(?:"[^"]*"|'[^']*')"""
_PASSES_ALL = re.compile(r"\s\*(?:\s|\]|$)")


def only_shows(body: Sequence[Piece], attribute: str, flavour: Flavour) -> bool:
    variable = rf"""mp(?:\.{attribute}\b|\[["']{attribute}["']\])"""
    mention = re.compile(rf"%{attribute}\b|{variable}")
    alone = re.compile(rf"%{attribute}(?:\|.*)?|&?\s*(?:{_STRING}\s*\+\s*)?{variable}(?:\s*\+\s*{_STRING})?\s*")
    is_given = re.compile(
        rf"""\s*!?(?:typeof )?{variable}\s*(?:[!=]==?\s*(?:void|null|["']?undefined["']?|""|''))?\s*"""
    )
    shows: list[bool] = []
    for piece in body:
        if piece.kind is Kind.NAME_ROW and mention.search(piece.text):
            shows.append(alone.fullmatch(piece.text[1:].partition(":")[0].strip()) is not None)
        elif piece.kind is Kind.CODE and re.search(r"\bmp\b", piece.text):
            shows.append(False)
        elif piece.tag and _PASSES_ALL.search(piece.text):
            shows.append(f"{piece.tag}.{attribute}" in _SHOWING)
        for each in piece.attributes:
            value = flavour.unquote(each.spelling)
            is_test = each.name == "cond" or piece.tag in ("if", "elsif", "ignore")
            if mention.search(value) and not (is_test and is_given.fullmatch(value)):
                shows.append(f"{piece.tag}.{each.name}" in _SHOWING and alone.fullmatch(value) is not None)
    return bool(shows) and all(shows)

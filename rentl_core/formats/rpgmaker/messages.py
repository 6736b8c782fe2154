"""A message window's rows as one line of the script, and back."""

import re
from collections.abc import Sequence
from itertools import groupby

from rentl_core.formats.json_spans import Node
from rentl_core.formats.rpgmaker.game import Scene
from rentl_core.formats.walking import Document
from rentl_schemas.lines import LineKind

_PAGE_ROWS = 4
_STYLE = r"(?:\\[CcIi]\[[0-9]+\]|\\[<>]|\s)*+"
_NAME = r"(?P<name>(?:\\[NnPp]\[[0-9]+\]|[^\s\\:：,.!。、！「」【】]){1,20}+(?: [^\s\\:：,.!]{1,20}+){0,2})"
_NAME_BOX = re.compile(r"(?i:<wordwrap>)?\\[Nn][1-5CRcr]?<(?P<name>[^<>]{1,80})>")
_NAME_ROWS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_STYLE}[【\[]{_STYLE}{_NAME}{_STYLE}[】\]]{_STYLE}",
        rf"{_STYLE}{_NAME}{_STYLE}[:：]{_STYLE}",
        rf"\\[Cc]\[[1-9][0-9]*\]{_NAME}\\[Cc]\[0\]\s*",
        rf"{_STYLE}(?P<name>\\[NnPp]\[[0-9]+\]){_STYLE}",
    )
)
_BARE_NAME_ROW = re.compile(rf"{_STYLE}{_NAME}{_STYLE}")
_NAME_THEN_QUOTE = re.compile(r"【(?P<name>[^【】]{1,20})】「|(?P<bare>[^\s「。、はがを]{1,10})「[^」]*」?\s*$")
# The stock sheets hold eight people each. A game's own sheet is usually one person's expressions.
_STOCK_FACES = re.compile(r"(?:SF_)?(?:Actor|People|Evil|Monster|Nature)[0-9]*")


def visit_message(scene: Scene, header: Node | None, commands: Sequence[Node], note: str | None) -> None:
    """`header` is the parameters of the 101 that opens the window."""
    game, document = scene.game, scene.document
    face = header.at(0).text if header else ""
    speaker = None
    if header and (field := header.at(4)).text:
        speaker = game.speaker_called(field.text)
        document.replace_string(field, scene.translated_speaker(field, field.text))
    commands = _without_blank_edges(commands)
    if not commands:
        return
    rows = [_string(command).text for command in commands]
    page_rows = _PAGE_ROWS
    if speaker is None and len(rows) > 1 and (heading := _name_row(rows[0], rows[1])):
        speaker = game.speaker_called(heading["name"])
        document.replace_string(_string(commands[0]), _with_name_translated(scene, commands[0], heading))
        commands, rows, page_rows = commands[1:], rows[1:], page_rows - 1
    box = new_box = ""
    if named := _NAME_BOX.match(rows[0]):
        speaker = game.speaker_called(named["name"])
        box, new_box = named[0], _with_name_translated(scene, commands[0], named)
        rows[0] = rows[0][len(box) :]
    if speaker is None and (inline := _NAME_THEN_QUOTE.match(rows[0])):
        speaker = game.speaker_called(inline["name"] or inline["bare"])
    if speaker is None and header and face:
        index = str(header.at(1).value)
        speaker = game.faces.get((face, index)) or (f"{face} ({index})" if _STOCK_FACES.fullmatch(face) else face)
    ruler = game.ruler()
    text = ruler.unwrap(rows)
    translation = scene.offer(
        commands[0], scene.next_id("message"), text, LineKind.DIALOGUE, speaker=speaker, note=note
    )
    if translation is not None:
        wraps = game.options.wrap and "<wordwrap>" not in (box + text).lower()
        rows = ruler.wrap(translation, game.width(face=bool(face)) if wraps else None, page_rows)
    _replace_rows(document, commands, [new_box + rows[0], *rows[1:]])


def visit_scrolling_text(scene: Scene, commands: Sequence[Node]) -> None:
    """Each paragraph is a line, and the blank rows between them stay."""
    game = scene.game
    ruler = game.ruler()
    for has_text, group in groupby(commands, lambda command: bool(_string(command).text.strip())):
        if has_text:
            paragraph = list(group)
            text = ruler.unwrap([_string(command).text for command in paragraph])
            key = scene.next_id("scroll")
            translation = scene.offer(paragraph[0], key, text, LineKind.DIALOGUE, note="Scrolling text.")
            if translation is not None:
                rows = ruler.wrap(translation, game.width() if game.options.wrap else None)
                _replace_rows(scene.document, paragraph, rows)


def _string(command: Node) -> Node:
    return command.at("parameters", 0)


def _without_blank_edges(commands: Sequence[Node]) -> Sequence[Node]:
    filled = [index for index, command in enumerate(commands) if _string(command).text.strip()]
    return commands[filled[0] : filled[-1] + 1] if filled else []


def _name_row(first: str, second: str) -> re.Match[str] | None:
    patterns = (*_NAME_ROWS, _BARE_NAME_ROW) if second.lstrip().startswith(("「", "『", "（", "“")) else _NAME_ROWS
    return next(filter(None, (pattern.fullmatch(first) for pattern in patterns)), None)


def _with_name_translated(scene: Scene, command: Node, match: re.Match[str]) -> str:
    name = scene.translated_speaker(command, match["name"])
    if match.re is _NAME_BOX and name != match["name"]:
        name = name.replace("<", "＜").replace(">", "＞")
    return match[0][: match.start("name")] + name + match[0][match.end("name") :]


def _replace_rows(document: Document, commands: Sequence[Node], rows: Sequence[str]) -> None:
    """Further commands copy the last one, so that they have its indent and its layout in the file."""
    for command, row in zip(commands, rows, strict=False):
        document.replace_string(_string(command), row)
    last = commands[-1]
    if len(rows) < len(commands):
        document.replace(commands[len(rows) - 1].end, last.end, "")
    elif len(rows) > len(commands):
        text, string = document.text, _string(last)
        gap = last.start
        while text[gap - 1].isspace():
            gap -= 1
        before, after = text[gap : string.start], text[string.end : last.end]
        added = "".join(f",{before}{document.literal(row)}{after}" for row in rows[len(commands) :])
        document.replace(last.end, last.end, added)

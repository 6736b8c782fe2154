"""A message window's rows as one line of the script, and back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from rentl_core.formats.rpgmaker.data import Node
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.wrapping import TextBox
from rentl_schemas.lines import LineKind

_STYLE = r"(?:\\[CcIi]\[[0-9]+\]|\\[<>]|\s)*+"
_NAME = r"(?P<name>(?:\\[NnPp]\[[0-9]+\]|[^\s\\:：,.!。、！「」【】]){1,20}+(?: [^\s\\:：,.!]{1,20}+){0,2})"
_NAME_BOX = re.compile(r"(?i:<wordwrap>)?\\[Nn][1-5CRcr]?<(?P<name>[^<>]{1,80})>")
_NAME_AND_COLON = re.compile(rf"{_STYLE}{_NAME}{_STYLE}[:：]{_STYLE}")
_NAME_ROWS = (
    re.compile(rf"{_STYLE}[【\[]{_STYLE}{_NAME}{_STYLE}[】\]]{_STYLE}"),
    _NAME_AND_COLON,
    re.compile(rf"\\[Cc]\[[1-9][0-9]*\]{_NAME}\\[Cc]\[0\]\s*"),
    re.compile(rf"{_STYLE}(?P<name>\\[NnPp]\[[0-9]+\]){_STYLE}"),
)
_BARE_NAME_ROW = re.compile(rf"{_STYLE}{_NAME}{_STYLE}")
_NAME_THEN_QUOTE = re.compile(r"【(?P<name>[^【】]{1,20})】「|(?P<bare>[^\s「。、はがを]{1,10})「[^」]*」?\s*$")
# What leads up to a quotation, such as 彼はこう言った or "The sign reads", stands where a name could.
_SENTENCE = re.compile(
    r"[^ぁ-ん](?:は|が|を|に)[ぁ-ん一-鿿]+[ただるうすくい]$|(?:[一-鿿][っいし]た|[てで](?:いる|いた|ある|あった)|ました|[ぁ-ん]{2}ます|"
    r"です)$|.(?:[说說]|[说說问問写寫喊叫答]道|[写寫][着著])$| .*다$|[一-鿿]{13}|"
    r" (?:said|says|reads?|wrote|writes|asked|asks|replied|replies|whispered|shouted|found|got|received|obtained)$"
)
# The stock sheets hold eight people each. A game's own sheet is usually one person's expressions.
_STOCK_FACES = re.compile(r"(?:SF_)?(?:Actor|People|Evil|Monster|Nature)[0-9]*")


def visit_message(scene: Scene, header: Node | None, commands: Sequence[Node], note: str | None) -> None:
    """`header` is the parameters of the 101 that opens the window."""
    game = scene.game
    face = header.at(0).text if header else ""
    speaker = None
    if header and (field := header.at(4)).text:
        speaker = game.speaker_called(field.text)
        scene.file.set_text(field, scene.translated_speaker(field, field.text))
    every_row = [_string(command).text for command in commands]
    filled = [index for index, row in enumerate(every_row) if row.strip()]
    if not filled:
        return
    above, rows, below = every_row[: filled[0]], every_row[filled[0] : filled[-1] + 1], every_row[filled[-1] + 1 :]
    first = commands[filled[0]]
    if speaker is None and len(rows) > 1 and (heading := _name_row(game, rows[0], rows[1])):
        speaker = game.speaker_called(heading["name"])
        above, rows = [*above, _with_name_translated(scene, first, heading)], rows[1:]
    box = new_box = ""
    if named := _NAME_BOX.match(rows[0]):
        speaker = game.speaker_called(named["name"])
        box, new_box = named[0], _with_name_translated(scene, first, named)
        rows[0] = rows[0][len(box) :]
    if speaker is None and (inline := _NAME_THEN_QUOTE.match(rows[0])):
        speaker = game.speaker_called(inline["name"] or inline["bare"])
    if speaker is None and header and face:
        index = str(header.at(1).value)
        speaker = game.faces.get((face, index)) or (f"{face} ({index})" if _STOCK_FACES.fullmatch(face) else face)
    text = game.ruler().unwrap(rows)
    key = scene.next_id("message")
    translation = scene.offer(first, key, text, LineKind.DIALOGUE, speaker=speaker, note=note)
    if game.language:
        window = game.message_window
        width = game.width(replace(window, box=scene.message_pixels or window.box), face=bool(face))
        page_rows = max(window.rows - len(above), 1)
        scene.file.source.walk.text_boxes[f"{scene.place}/{key}"] = TextBox(game.ruler(), width, page_rows)
        if translation is not None:
            wrapping = "always" if "<wordwrap>" in (box + text).lower() else window.wrapping
            rows = game.rows_for(translation, width, page_rows, wrapping)
            # Blank rows that only filled the window must not spill on to a page of their own.
            below = below[: -(len(above) + len(rows)) % window.rows] if len(every_row) <= window.rows else below
    scene.file.set_rows(commands, [*above, new_box + rows[0], *rows[1:], *below])


def visit_scrolling_text(scene: Scene, commands: Sequence[Node]) -> None:
    """Each paragraph is a line, and the blank rows between them stay."""
    game = scene.game
    for has_text, group in groupby(commands, lambda command: bool(_string(command).text.strip())):
        if has_text:
            paragraph = list(group)
            text = game.ruler().unwrap([_string(command).text for command in paragraph])
            key = scene.next_id("scroll")
            translation = scene.offer(paragraph[0], key, text, LineKind.DIALOGUE, note="Scrolling text.")
            if translation is not None:
                width = game.width(game.help_window)
                scene.file.set_rows(paragraph, game.rows_for(translation, width, None, game.message_window.wrapping))


def _string(command: Node) -> Node:
    return command.at("parameters", 0)


def _name_row(game: Game, first: str, second: str) -> re.Match[str] | None:
    patterns = (*_NAME_ROWS, _BARE_NAME_ROW) if second.lstrip().startswith(("「", "『", "（", "“")) else _NAME_ROWS
    found = next(filter(None, (pattern.fullmatch(first) for pattern in patterns)), None)
    is_doubtful = found and found.re in (_NAME_AND_COLON, _BARE_NAME_ROW) and found["name"] not in game.given_names
    return None if found and is_doubtful and _SENTENCE.search(game.speaker_called(found["name"]) or "") else found


def _with_name_translated(scene: Scene, command: Node, match: re.Match[str]) -> str:
    name = scene.translated_speaker(command, match["name"])
    if match.re is _NAME_BOX and name != match["name"]:
        name = name.replace("<", "＜").replace(">", "＞")
    return match[0][: match.start("name")] + name + match[0][match.end("name") :]

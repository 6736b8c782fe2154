"""Walks one scenario file: its passages, its speakers, and the text in its tags and labels."""

import re
from collections import Counter
from collections.abc import Sequence

from rentl_core.files.splicing import splice
from rentl_core.formats.ks.flavours import NO_BREAK_SPACE, Tyrano, as_html, full_width, not_evaluated
from rentl_core.formats.ks.game import Game
from rentl_core.formats.ks.names import Names
from rentl_core.formats.ks.passages import Passage, passages
from rentl_core.formats.ks.pieces import Attribute, Kind, Piece
from rentl_core.formats.ks.window import KagWrapper
from rentl_core.formats.prose import holds_prose, is_chinese_or_japanese, uses_spaces
from rentl_core.formats.walking import Document, one_row
from rentl_core.formats.wrapping import TextBox
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import LineKind

_CHOICE_TAG = re.compile(r"glink|sel.*|.*choice.*")
_SPEECH_TAG = re.compile(r"talk|say|speak|name|serif|msg|mes")
# Files, labels, ids and fonts are often named in the source language.
_NAMING = re.compile(
    r"storage|target|name|face|.*graphic|.*img|(?:click|enter|leave|.*_)?se|file|folder|rule|layer|frame|label|text"
)
_QUOTED = re.compile(r"""//.*|"([^"]*)"|'([^']*)'|>([^<>]+)<|^([^<>=;(){}/*]+)$""")
_CLOSING = tuple(",.!?;:)]”’…")


class Scenario:
    def __init__(self, game: Game, document: Document) -> None:
        self._game, self._document, self._flavour = game, document, game.flavour
        self._is_tyrano = isinstance(game.flavour, Tyrano)
        self._scene_id = re.sub(r"(?i)\.ks$", "", document.name)
        self._label = ""
        self._counts: Counter[str] = Counter()
        self._speaker: str | None = None
        self._has_spoken = self._in_link = False
        self._names = Names(game, document)
        self._called: str | None = None
        """The name that one of the game's own macros was given since the last passage."""
        self._wrapper = KagWrapper(markup_for(game.flavour.name), frozenset(game.printing_tags))
        self._column = 0

    def visit(self, pieces: Sequence[Piece]) -> None:
        previous, reached = None, 0
        for passage in passages(self._game, pieces):
            for piece in passage.gap:
                self._visit_piece(piece)
            self._visit_passage(passage, previous)
            previous, reached = passage, reached + len(passage.gap) + len(passage.pieces)
        for piece in pieces[reached:]:
            self._visit_piece(piece)

    def _visit_passage(self, passage: Passage, previous: Passage | None) -> None:
        for piece in passage.pieces:
            self._note_call(piece)
            self._report_attributes(piece, [])
        renamed = [(piece, *found) for piece in passage.pieces if piece.tag and (found := self._names.in_tag(piece))]
        translation = self._offer_passage(passage, previous)
        self._column = self._column if passage.runs_on else self._wrapper.cells(passage.heading)
        if translation is None:
            for _, attribute, name in renamed:
                self._replace_attribute(attribute, name)
            self._advance(passage.text)
            return
        prose = self._prose(translation, passage, previous)
        for tag, attribute, name in renamed:
            at = attribute.start - tag.start
            change = at, at + len(attribute.spelling), self._spelling(attribute, name)
            prose = prose.replace(tag.text, splice(tag.text, [change]))
        self._advance(prose)
        starts_row = passage.pieces[0].starts_row
        self._document.replace(passage.start, passage.end, self._flavour.in_row(prose, starts_row=starts_row))

    def _offer_passage(self, passage: Passage, previous: Passage | None) -> str | None:
        # Tyrano's name stays until the next one. A KAG game names the speaker of each speech.
        speech_ended = previous and (not passage.shares_page or previous.text.endswith(("」", "』", "）")))
        if not self._is_tyrano and self._has_spoken and speech_ended:
            self._speaker = None
        self._has_spoken = True
        kind, speaker = (LineKind.CHOICE, None) if self._in_link else (LineKind.DIALOGUE, self._speaker)
        # It is a guess, so it must not be the speaker: a line is paid for again when that changes.
        context = f"Probably spoken by {self._called}." if self._called and not self._in_link else None
        self._called = None
        markup = self._flavour.name
        return self._offer(passage.start, passage.text, kind, speaker=speaker, markup=markup, context=context)

    def _prose(self, translation: str, passage: Passage, previous: Passage | None) -> str:
        game = self._game
        assert game.language is not None
        prose = self._flavour.prose(translation, passage.text, keeps_ruby=is_chinese_or_japanese(game.language))
        needs_spaces = uses_spaces(game.language) and not uses_spaces(game.source_language)
        if previous and needs_spaces and passage.runs_on and not prose.startswith((*_CLOSING, " ")):
            # Tyrano trims the end of a row. In KAG the end of a row may be a break, after which a space would show.
            if self._is_tyrano:
                prose = " " + prose
            else:
                self._document.replace(previous.end, previous.end, " ")
                self._column += 1
        if game.width is None or self._in_link:
            return prose
        return "[r]".join(self._wrapper.rows(prose, game.width, self._column))

    def _advance(self, prose: str) -> None:
        if self._game.width:
            self._column = self._wrapper.column_after(prose, self._column) % (self._game.width + 1)

    def _note_call(self, tag: Piece) -> None:
        if argument := self._names.speaker_argument(tag):
            is_shown = f"{tag.tag}.{argument[0].name}" in self._game.shown_arguments
            self._called = argument[1] if is_shown or _SPEECH_TAG.search(tag.tag) else self._called

    def _visit_piece(self, piece: Piece) -> None:
        if piece.kind in (Kind.TAG, Kind.COMMAND):
            self._visit_tag(piece)
        elif piece.kind is Kind.LABEL:
            self._visit_label(piece)
        elif piece.kind is Kind.NAME_ROW:
            name, colon, _ = piece.text[1:].partition(":")
            if (new := self._character(piece.start, name.strip(), has_face=bool(colon))) is not None:
                safe = not_evaluated(full_width(as_html(new, name, "<"), ":"))
                self._document.replace(piece.start + 1, piece.start + 1 + len(name), safe)
        elif piece.kind is Kind.SPEAKER:
            self._visit_speaker(piece)
        elif piece.kind is Kind.CODE and self._quotes_prose(piece.text):
            self._skip(piece.start, piece.text, "Source-language text is left in a script or in HTML.")
        elif piece.kind is Kind.UNCLOSED:
            self._skip(
                piece.start, piece.text, "A tag in this row is never closed. Mend the row to have it translated."
            )

    def _visit_speaker(self, piece: Piece) -> None:
        markup = markup_for(self._flavour.name)
        name = markup.plain(piece.text)
        self._set_speaker(name)
        if (new := self._names.translated(piece.start, name)) is not None:
            text = full_width(new.strip("【】"), "" if "/" in name else "/").translate(
                str.maketrans(dict(markup.escapes))
            )
            self._document.replace(piece.start, piece.end, self._flavour.in_row(text, starts_row=piece.starts_row))

    def _visit_label(self, piece: Piece) -> None:
        name, _, title = piece.text[1:].partition("|")
        self._label = name.strip() or self._label
        text = title.strip()
        if text.startswith("&"):
            self._report_expression(piece.start, text)
        elif text:
            start = piece.end - len(title.lstrip())
            translation = self._offer(start, text, LineKind.INTERFACE, note="The title of a saved game.")
            if translation is not None:
                title = full_width(one_row(translation), "" if "|" in text else "|")
                self._document.replace(start, start + len(text), not_evaluated(title))

    def _visit_tag(self, tag: Piece) -> None:
        if tag.tag in ("link", "endlink"):
            self._in_link = tag.tag == "link"
        shown = list(self._game.shown_attributes(tag))
        naming = None
        if tag.speaker:
            # A name outside the attributes is the macro's own, which must not change.
            self._set_speaker(tag.speaker[1])
            position = tag.speaker[0]
            naming = next((each for each in tag.attributes if 0 <= position - each.start < len(each.spelling)), None)
        elif tag.tag == "chara_ptext":
            naming = next((attribute for attribute in tag.attributes if attribute.name == "name"), None)
        handled = [attribute for attribute in tag.attributes if attribute is naming or attribute in shown]
        for attribute in handled:
            value = self._flavour.unquote(attribute.spelling)
            if value.startswith(("&", "%")):
                self._report_expression(attribute.start, value)
            elif (new := self._attribute(tag, attribute, value, is_speaker=attribute is naming)) is not None:
                self._replace_attribute(attribute, new)
        self._note_call(tag)
        if found := self._names.in_tag(tag):
            self._replace_attribute(*found)
        self._report_attributes(tag, handled)

    def _replace_attribute(self, attribute: Attribute, value: str) -> None:
        end = attribute.start + len(attribute.spelling)
        self._document.replace(attribute.start, end, self._spelling(attribute, value))

    def _spelling(self, attribute: Attribute, value: str) -> str:
        spelling = self._flavour.quote(value, attribute.spelling)
        # Legacy code pages have no no-break space.
        return spelling.replace(NO_BREAK_SPACE, " ") if self._document.encoding else spelling

    def _attribute(self, tag: Piece, attribute: Attribute, value: str, *, is_speaker: bool) -> str | None:
        if is_speaker:
            return self._character(attribute.start, value, has_face=self._game.value(tag, "face") is not None)
        if attribute.name == "jname":
            return self._names.translated(attribute.start, value)
        if not value.strip():
            return None
        if _CHOICE_TAG.fullmatch(tag.tag):
            return self._offer(attribute.start, value, LineKind.CHOICE)
        note = "The window's title." if tag.tag == "title" else "Text placed on the screen."
        return self._offer(attribute.start, value, LineKind.INTERFACE, note=note)

    def _character(self, position: int, name: str, *, has_face: bool) -> str | None:
        self._set_speaker(self._game.shown_names.get(name) or name)
        return self._names.character(position, name, has_face=has_face)

    def _set_speaker(self, name: str) -> None:
        self._speaker, self._has_spoken = name or None, False

    def _offer(self, position: int, text: str, kind: LineKind, **fields: object) -> str | None:
        """Ids count from the last label, so that a new line moves few of them."""
        self._counts[self._label] += 1
        line_id = f"{self._document.name}*{self._label}:{self._counts[self._label]}"
        if kind is LineKind.DIALOGUE and self._game.width:
            self._document.walk.text_boxes[line_id] = TextBox(self._wrapper, self._game.width)
        translation = self._document.offer(position, line_id, text, scene_id=self._scene_id, kind=kind, **fields)
        return None if translation == text else translation

    def _report_attributes(self, tag: Piece, handled: Sequence[Attribute]) -> None:
        if argument := self._names.speaker_argument(tag):
            handled = [*handled, argument[0]]
        for attribute in tag.attributes:
            if attribute in handled or _NAMING.fullmatch(attribute.name):
                continue
            value = self._flavour.unquote(attribute.spelling)
            if attribute.name in ("exp", "cond", "preexp") or value.startswith(("&", "%")):
                self._report_expression(attribute.start, value)
            elif holds_prose(value, self._game.source_language):
                key = f"{tag.tag}.{attribute.name}"
                reason = f'If players see this attribute, add "{key}" to the option `text_attributes`.'
                self._skip(attribute.start, value, reason)

    def _report_expression(self, position: int, expression: str) -> None:
        if self._quotes_prose(expression):
            self._skip(position, expression, "Source-language text is left in an expression.")

    def _quotes_prose(self, code: str) -> bool:
        return any(holds_prose("".join(found), self._game.source_language) for found in _QUOTED.findall(code))

    def _skip(self, position: int, text: str, reason: str) -> None:
        self._document.skip(f"line {self._document.row(position)}", text, reason)

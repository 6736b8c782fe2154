"""Walks one scenario file: its passages, its speakers, and the text in its tags and labels."""

import re
from collections import Counter
from collections.abc import Sequence

from rentl_core.formats.ks.flavours import Tyrano, full_width, not_evaluated
from rentl_core.formats.ks.game import Game
from rentl_core.formats.ks.passages import Passage, passages
from rentl_core.formats.ks.pieces import Attribute, Kind, Piece
from rentl_core.formats.prose import holds_prose, uses_ruby, uses_spaces
from rentl_core.formats.walking import Document, one_row
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import LineKind

_CHOICE_TAG = re.compile(r"glink|sel.*|.*choice.*")
# Files, labels, ids and fonts are often named in the source language.
_NAMING = re.compile(r"storage|target|name|face|.*graphic|.*img|.*se|file|folder|rule|layer|frame|label|text")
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
        game, source = self._game, passage.text
        for piece in passage.pieces:
            self._report_attributes(piece, [])
        # Tyrano's name stays until the next one. A KAG game names the speaker of each speech.
        speech_ended = previous and (not passage.shares_page or previous.text.endswith(("」", "』", "）")))
        if not self._is_tyrano and self._has_spoken and speech_ended:
            self._speaker = None
        self._has_spoken = True
        kind, speaker = (LineKind.CHOICE, None) if self._in_link else (LineKind.DIALOGUE, self._speaker)
        translation = self._offer(passage.start, source, kind, speaker=speaker, markup=self._flavour.name)
        if translation is None or game.language is None:
            return
        prose = self._flavour.prose(translation, source, keeps_ruby=uses_ruby(game.language))
        needs_spaces = uses_spaces(game.language) and not uses_spaces(game.source_language)
        if previous and needs_spaces and passage.runs_on and not prose.startswith((*_CLOSING, " ")):
            # Tyrano trims the end of a row. In KAG the end of a row may be a break, after which a space would show.
            if self._is_tyrano:
                prose = " " + prose
            else:
                self._document.replace(previous.end, previous.end, " ")
        starts_row = passage.pieces[0].starts_row
        self._document.replace(passage.start, passage.end, self._flavour.in_row(prose, starts_row=starts_row))

    def _visit_piece(self, piece: Piece) -> None:
        if piece.kind in (Kind.TAG, Kind.COMMAND):
            self._visit_tag(piece)
        elif piece.kind is Kind.LABEL:
            self._visit_label(piece)
        elif piece.kind is Kind.NAME_ROW:
            name, colon, _ = piece.text[1:].partition(":")
            if (new := self._character(piece.start, name.strip(), has_face=bool(colon))) is not None:
                safe = not_evaluated(full_width(Tyrano().as_html(new, name, "<"), ":"))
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
        if (new := self._translated_name(piece.start, name)) is not None:
            text = full_width(new.strip("【】"), "/").translate(str.maketrans(dict(markup.escapes)))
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
                self._document.replace(start, start + len(text), not_evaluated(full_width(one_row(translation), "|")))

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
                end = attribute.start + len(attribute.spelling)
                spelling = self._flavour.quote(new, attribute.spelling)
                # Legacy code pages have no no-break space.
                narrow = self._document.encoding is not None
                self._document.replace(attribute.start, end, spelling.replace("\u00a0", " ") if narrow else spelling)
        self._report_attributes(tag, handled)

    def _attribute(self, tag: Piece, attribute: Attribute, value: str, *, is_speaker: bool) -> str | None:
        if is_speaker:
            return self._character(attribute.start, value, has_face=self._game.value(tag, "face") is not None)
        if attribute.name == "jname":
            return self._translated_name(attribute.start, value)
        if not value.strip():
            return None
        if _CHOICE_TAG.fullmatch(tag.tag):
            return self._offer(attribute.start, value, LineKind.CHOICE)
        note = "The window's title." if tag.tag == "title" else "Text placed on the screen."
        return self._offer(attribute.start, value, LineKind.INTERFACE, note=note)

    def _character(self, position: int, name: str, *, has_face: bool) -> str | None:
        """Notes who speaks, and returns what to call them instead. Tyrano looks a name up as a `jname`, then an id."""
        game = self._game
        self._set_speaker(game.shown_names.get(name) or name)
        if name.startswith(("&", "%")) or game.shown_names.get(name):
            return None
        if name in game.ids:
            # The id is sure to find the character, whatever the parser makes of spaces in the new `jname`.
            return game.ids[name] if self._translated_name(position, name) is not None else None
        if self._is_tyrano and (has_face or name in game.shown_names):
            if name not in game.reported_ids and not self._document.walk.keeps_speakers:
                game.reported_ids.add(name)
                reason = "It is a character's id. Add the file with its [chara_new] to the input to translate the name."
                self._skip(position, name, reason)
            return None
        return self._translated_name(position, name)

    def _set_speaker(self, name: str) -> None:
        self._speaker, self._has_spoken = name or None, False

    def _translated_name(self, position: int, name: str) -> str | None:
        return self._document.offer_speaker(position, name) if any(map(str.isalpha, name)) else None

    def _offer(self, position: int, text: str, kind: LineKind, **fields: object) -> str | None:
        """Ids count from the last label, so that a new line moves few of them."""
        self._counts[self._label] += 1
        line_id = f"{self._document.name}*{self._label}:{self._counts[self._label]}"
        translation = self._document.offer(position, line_id, text, scene_id=self._scene_id, kind=kind, **fields)
        return None if translation == text else translation

    def _report_attributes(self, tag: Piece, handled: Sequence[Attribute]) -> None:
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

"""From a model's row to the game's text."""

import re
import unicodedata

from rentl_core.agents.base import LanguageView
from rentl_core.agents.briefing import GUESS
from rentl_core.agents.drafts import Item
from rentl_core.agents.replies import TextEntry, storable
from rentl_core.agents.rows import NO_SPEAKER, break_in, one_line
from rentl_core.checks.stray_text import without_stray_text
from rentl_core.markup.base import BrokenMarkup, Markup, Role

_LONGEST_RATIO = 12
_LONGEST_SLACK = 80
_BRACKETED_START = re.compile(r"\s*[\[【(（]([^\[\]【】()（）]{1,40})[\]】)）](?: ?[:：])?\s*")
_CAPITALIZED = re.compile("[A-Z][a-z]")
_NOT_A_WORD = re.compile(r"[\W_]+")
_ARROW = re.compile(r"\s*(?:=>|->|→)\s*")
_QUOTED = re.compile(r'["“«„「] ?([^"“”«»„「」]+?) ?["”»“」]')
_SENTENCE_ENDS = frozenset(".!?。！？")
_QUOTES = frozenset('"“”«»„「」『』〝〟‘—')


def game_text(entries: list[TextEntry] | None, number: int, item: Item, lines: LanguageView) -> str:
    """The one answer for a row, with its markup back in place. Raises `BrokenMarkup`, which says what is wrong."""
    if not entries:
        raise BrokenMarkup("The row is missing.")
    if len({entry.text for entry in entries}) > 1:
        raise BrokenMarkup("The row is there several times; give it once.")
    markup, source = item.unit.markup, item.unit.line.text
    masked = markup.mask_for(source, lines.language)
    answer = _without_the_row(entries[0].text.strip(" \t\r\n"), number, item, masked.text)
    answer = without_stray_text(answer, source, _names_of_speaker(item, lines))
    if (quoted := _QUOTED.fullmatch(answer)) and _QUOTES.isdisjoint(source):
        answer = quoted[1]
    has_breaks = "\n" in markup.plain(source.strip())
    if (mark := break_in(masked.text)) not in source:
        answer = re.sub(f" ?{mark} ?", "\n" if has_breaks else " ", answer)
    elif mark not in masked.text and mark not in masked.legend.values():
        answer = answer.replace(mark, "\n")
    if storable(answer) != answer or "\r" in answer.replace("\r\n", ""):
        raise BrokenMarkup("The text holds a control character.")
    if len(answer) > _LONGEST_RATIO * len(masked.text) + _LONGEST_SLACK:
        raise BrokenMarkup("The text is many times longer than the source; do not repeat yourself or explain.")
    if f"({GUESS}" in answer and "(" not in unicodedata.normalize("NFKC", source):
        raise BrokenMarkup("The text holds a remark from the glossary.")
    if "\n" in answer.strip() and not has_breaks:
        raise BrokenMarkup("The source is one line; do not add line breaks or alternatives.")
    restored = markup.restore(answer, masked)
    if not markup.plain(restored).strip():
        raise BrokenMarkup("The text is empty.")
    return _without_padding(restored, source, markup) if masked.legend else restored


def _without_padding(text: str, source: str, markup: Markup) -> str:
    """Small models put spaces inside the tags at a line's ends, where the game would show them."""
    for token in markup.scan(source):
        # Any other tag may print a value, which needs its space.
        leads_in = token.role is Role.OPEN or _CAPITALIZED.match(source, token.end)
        if leads_in and text.startswith(f"{token.text} ") and f"{token.text} " not in source:
            text = token.text + text.removeprefix(token.text).lstrip(" ")
        if token.role is Role.CLOSE and text.endswith(f" {token.text}") and f" {token.text}" not in source:
            text = text.removesuffix(token.text).rstrip(" ") + token.text
    return text


def _without_the_row(answer: str, number: int, item: Item, source: str) -> str:
    """Models repeat parts of the row that they answer: its number, its speaker and its source."""
    if str(number) in answer and not any(map(str.isnumeric, item.unit.plain)):
        answer = re.sub(rf"\A(?:{number}[.:)]|[\[(#]{number}[\])]?)\s+|\s+[\[(#]{number}[\])]?\Z", "", answer)
    answer = answer.removeprefix(NO_SPEAKER)
    if item.unit.line.speaker and (start := _BRACKETED_START.match(answer)):
        brackets = len(re.findall(r"[\[【(（]", answer)) - len(re.findall(r"[\[【(（]", source))
        # A model may have spelt a tag out in place of its mask.
        if brackets > 0 and start[0].strip()[0] in "[【" and f"[{start[1]}]" not in item.unit.line.text:
            answer = answer[start.end() :]
            if answer[:1].islower() and not (start[1] == item.unit.line.speaker or source[:1].islower()):
                raise BrokenMarkup("The first words are in brackets, and the source's are not.")
    # The last arrows are the line's own, if it has any. The source's punctuation is not always copied.
    for arrow in list(_ARROW.finditer(answer))[::-1][len(_ARROW.findall(source)) :]:
        if words_of(answer[: arrow.start()]) in (words_of(one_line(source)), ""):
            return answer[arrow.end() :].strip()
    return answer.strip(" \t")


def is_a_sentence(rendering: str, name: str) -> bool:
    """Asked for a name, a small model may give what its bearer says. Taking "Jr." for that costs little."""
    return rendering.rstrip()[-1:] in _SENTENCE_ENDS and _SENTENCE_ENDS.isdisjoint(name)


def words_of(text: str) -> str:
    """Its letters and digits alone, in lower case."""
    return _NOT_A_WORD.sub("", text).lower()


def _names_of_speaker(item: Item, lines: LanguageView) -> list[str]:
    if not (speaker := item.unit.line.speaker):
        return []
    return [speaker, *(term.translation for term in lines.state.terms(lines.language).matches(speaker, speaker))]

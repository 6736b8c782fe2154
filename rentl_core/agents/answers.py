"""Whether what a model gave for a line is a translation of that line."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rentl_core.agents.alignment import misplaced_rows
from rentl_core.agents.base import LanguageView
from rentl_core.agents.checker import subject_of
from rentl_core.agents.cleaning import game_text, is_a_sentence, words_of
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.model_agent import Declined, Doubt, Wrong
from rentl_core.agents.replies import TextEntry
from rentl_core.checks.answers import ANSWER_CHECKS, rules_out
from rentl_core.checks.completeness import UntranslatedLine
from rentl_core.checks.plausibility import weighed_length
from rentl_core.checks.refusal import Refusal
from rentl_core.checks.suite import CheckSetup, CheckSuite
from rentl_core.markup.base import BrokenMarkup
from rentl_schemas.findings import Finding
from rentl_schemas.lines import LineKind

_NUMBER = re.compile(r"\d{1,9}")
_SENTENCE = re.compile(r"[^.!?。！？]+")
_NAME_AND_COLON = re.compile(r"[^\W\d][\w' -]{0,24}[:：]")
_NEARBY = 3
# Short answers such as "I see." rightly serve many lines. Lengths are in letters.
_MORE_THAN_A_CRY, _DISTINCT, _UNMISTAKABLE = 12, 16, 28
_ANSWERS_REMEMBERED = 300
_FEWEST_LINES_FOR_A_STOCK_ANSWER, _LETTERS_OF_A_STOCK_ANSWER = 4, 110


class AnswerGuard:
    """One for each agent, which it serves in every language."""

    def __init__(self, checks: CheckSetup) -> None:
        self._suite = CheckSuite(checks, ANSWER_CHECKS)
        self._sources_by_answer: OrderedDict[tuple[str, str], dict[str, float]] = OrderedDict()
        """For the latest answers, by language and words: the lines that each was given for, with their lengths."""

    def verdicts(
        self, answers: Sequence[list[TextEntry] | None], items: Sequence[Item], lines: LanguageView
    ) -> list[Made | Wrong]:
        """A line that was asked for again by itself is only rejected, and no longer doubted."""
        faults: dict[int, Wrong] = {}
        texts: dict[int, str] = {}
        for place, (entries, item) in enumerate(zip(answers, items, strict=True)):
            try:
                texts[place] = game_text(entries, place + 1, item, lines)
            except BrokenMarkup as fault:
                faults[place] = Wrong(fault)
        said = {items[place].unit.index: items[place].unit.markup.plain(text) for place, text in texts.items()}
        for index, plain in said.items():
            self._remember(plain, lines.drafts[index], lines)
        misplaced = _misplaced(said, list(texts), [bool(entries) for entries in answers], lines)
        trusts = len(items) == 1 and items[0].tries > 0
        for place, text in texts.items():
            found = [*self._faults(text, place + 1, items[place].draft, said, lines)]
            if place in misplaced:
                found.append(Doubt("It seems to belong to another row."))
            found.sort(key=lambda fault: isinstance(fault, Doubt))
            if found and not (trusts and isinstance(found[0], Doubt)):
                faults[place] = found[0]
        return [faults[place] if place in faults else Made(texts[place]) for place in range(len(items))]

    def findings(self, text: str, draft: Draft, lines: LanguageView) -> list[Finding]:
        return self._suite.inspect(subject_of(draft, text, lines))

    def _faults(
        self, text: str, number: int, draft: Draft, said: dict[int, str], lines: LanguageView
    ) -> Iterator[Wrong]:
        for finding in self.findings(text, draft, lines):
            kind = Declined if finding.check == Refusal.id else Wrong if rules_out(finding) else Doubt
            yield kind(f"{finding.message} {finding.suggestion}")
        unit, plain = draft.unit, said[draft.unit.index]
        words, length = words_of(plain), weighed_length(words_of(plain), lines.language)
        served = self._sources_by_answer.get((lines.language, words), {}).values()
        if len(served) >= _FEWEST_LINES_FOR_A_STOCK_ANSWER:
            telling = [most for source_length in served if (most := max(source_length, length)) >= _MORE_THAN_A_CRY]
            if sum(telling) >= _LETTERS_OF_A_STOCK_ANSWER:
                yield Wrong("The same text was given for several different lines.")
        yield from self._copied(words, draft, lines)
        summary = words_of(unit.summary or "") if length >= _UNMISTAKABLE else ""
        if summary and (words in summary or summary in words):
            yield Wrong("It is the scene's summary.")
        if length >= _DISTINCT:
            yield from _from_neighbours(plain, draft, said, lines)
        if unit.line.kind is LineKind.NAME and is_a_sentence(plain, unit.plain):
            yield Doubt("It is a sentence, and the row is a name.")
        if says_twice(plain, unit.plain):
            yield Doubt("It says a sentence twice.")
        added_numbers = {int(each) for each in _NUMBER.findall(plain)} - {*map(int, _NUMBER.findall(unit.plain))}
        if len(said) > 1 and added_numbers & {number, number + 1}:
            yield Doubt("It holds a row's number.")
        if unit.line.speaker and _NAME_AND_COLON.match(plain) and not {":", "："} & {*unit.plain}:
            yield Doubt("It starts with a name. Leave the speaker out.")

    def _copied(self, words: str, draft: Draft, lines: LanguageView) -> Iterator[Wrong]:
        """The source with other punctuation, or with something added, is no better than an exact copy."""
        source = words_of(draft.unit.plain)
        # Latin letters may rightly be quoted, as a title is, with a word or two around them.
        is_beside_more = not draft.unit.plain.isascii() or len(words) >= 1.5 * len(source)
        if words == source or (len(source) >= _DISTINCT and source in words and is_beside_more):
            for finding in self.findings(draft.unit.line.text, draft, lines):
                if finding.check == UntranslatedLine.id:
                    yield (Wrong if rules_out(finding) else Doubt)("It holds the source untranslated.")

    def _remember(self, plain: str, draft: Draft, lines: LanguageView) -> None:
        source, served = (
            words_of(draft.unit.plain),
            self._sources_by_answer.setdefault((lines.language, words_of(plain)), {}),
        )
        served[source] = weighed_length(source, lines.state.setup.config.source_language)
        if len(self._sources_by_answer) > _ANSWERS_REMEMBERED:
            self._sources_by_answer.popitem(last=False)


def says_twice(text: str, source: str) -> bool:
    def repeats(text: str, shortest: int) -> bool:
        sentences = [words for sentence in _SENTENCE.findall(text) if len(words := words_of(sentence)) >= shortest]
        return len(set(sentences)) < len(sentences)

    return repeats(text, 8) and not repeats(re.sub("[,、，]", ".", source), 1)


def _misplaced(said: dict[int, str], places: Sequence[int], answered: Sequence[bool], lines: LanguageView) -> set[int]:
    sources = [lines.drafts[index].unit.plain for index in said]
    languages = lines.state.setup.config.source_language, lines.language
    before_a_gap = {place - 1 for place, is_answered in enumerate(answered) if not is_answered}  # It may hold both.
    return before_a_gap | {places[row] for row in misplaced_rows(sources, list(said.values()), *languages)}


def _from_neighbours(plain: str, draft: Draft, said: dict[int, str], lines: LanguageView) -> Iterator[Wrong]:
    unit, words = draft.unit, words_of(plain)
    for other in lines.drafts[max(0, unit.index - _NEARBY) : unit.index + _NEARBY + 1]:
        theirs = said.get(other.unit.index) or (other.text and other.unit.markup.plain(other.text))
        if other is draft or not theirs or len(theirs) > len(plain) + _DISTINCT or words_of(theirs) not in words:
            continue
        length = weighed_length(words_of(theirs), lines.language)
        if length < _DISTINCT or words_of(other.unit.plain) in words_of(unit.plain):
            continue
        numbers, own, others = ([*map(int, _NUMBER.findall(text))] for text in (plain, unit.plain, other.unit.plain))
        if numbers == own != others:
            continue  # The other is the copy.
        is_unlike = own != others or SequenceMatcher(None, unit.plain, other.unit.plain).ratio() < 0.4
        yield (Wrong if length >= _UNMISTAKABLE and is_unlike else Doubt)("It holds the text of another line.")

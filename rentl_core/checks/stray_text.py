"""What models put around a translation."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rentl_core.checks.answers import FOR_PEOPLE, RULES_OUT
from rentl_core.checks.base import Check, Subject
from rentl_schemas.findings import Category, Finding, Severity

_TRANSLATION = r"translat\w*|traduction|traducción|tradução|traduzione|übersetzung|перевод|翻訳|翻译|翻譯|译文|번역"
_NOTE = r"note|nb|t/?n|tl note|translator's note|lit\w*|explanation|remarque|anmerkung|hinweis|nota|примечание|訳注|注"
_COLONS, _BRACKETS = ":：", "(（[【"
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd\ud800-\udfff]|\r(?!\n)")


class _Wrapping(NamedTuple):
    name: str
    pattern: re.Pattern[str]
    kept: str | Callable[[re.Match[str]], str]
    unless_source_has: str = ""
    """A source with any of these characters may rightly be translated so. So may one that matches the pattern."""


def _unescaped(found: re.Match[str]) -> str:
    return json.loads(f'"{found[0]}"')


_WRAPPINGS = (
    _Wrapping("a JSON object", re.compile(r'\A\{\s*(?:"id":\s*\d+,\s*)?"\w+"\s*:\s*"(.*)"\s*\}\Z', re.S), r"\1"),
    _Wrapping("an escape", re.compile(r'(?<!\\)(?:(?:\\u[0-9a-fA-F]{4})+|\\")'), _unescaped, "\\"),
    _Wrapping("an escape", re.compile(r"(?<!\\)\\n(?![\[<])"), "\n", "\\"),
    _Wrapping("a terminal's code", re.compile(r"\x1b\[[\d;]*[A-Za-z]"), ""),
    _Wrapping("a model's own token", re.compile(r"<[|｜][\w▁]+[|｜]>|<(?:end_of_turn|eos|/?think)>|</s>\Z"), "", "|"),
    _Wrapping("a code fence", re.compile(r"\A(?:```(?:\w*\n)?|`)([^`]+)(?:```|`)\Z"), r"\1", "`"),
    _Wrapping("Markdown", re.compile(r"(?<![*\w])\*\*([^*\s][^*]*)\*\*(?!\*)"), r"\1", "*＊"),
    _Wrapping("Markdown", re.compile(r"(?<![`\w])`([^`\s][^`]*)`(?![`\w])"), r"\1", "`"),
    _Wrapping("a label", re.compile(rf"\A(?:[\w'’,!]+ ){{0,5}}(?:{_TRANSLATION}) ?[:：]\s*(?=\S)", re.I), "", _COLONS),
    _Wrapping("a note", re.compile(rf"(?<=\S)\s*[(（\[](?:{_NOTE}) ?[:：].*[)）\]]\.?\Z", re.I | re.S), "", _BRACKETS),
    _Wrapping("a note", re.compile(rf"(?<=[.!?。\"”])\s+(?:{_NOTE}) ?[:：].+\Z", re.I | re.S), "", _COLONS),
    _Wrapping("a leading =", re.compile(r"\A=+\s*(?=[\w\"])"), "", "=＝"),
)
# One quick search spares nearly every line the rest.
_MAY_BE_WRAPPED = re.compile(r"[\\\x1b<`*:：=]")


class StrayText(Check):
    """The translation holds what a model wrapped around it, and the source has nothing like it.

    That is a label such as `Translation:`, a note, the speaker's name, Markdown, JSON or its escapes, a token such as
    `<|im_end|>`, a control character or a leading `=`. A model's new answer is cleaned of these before it is stored.
    """

    id = "stray_text"
    category = Category.FORMATTING
    severity = Severity.MAJOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        source, names = subject.line.text, [subject.line.speaker] if subject.line.speaker else []
        found = [name for name, _ in _unwrap(subject.target, source, names)]
        if any(character not in source for character in _CONTROL.findall(subject.target)):
            found.append("a control or replacement character")
        if found:
            yield self.finding(
                f"The translation holds {found[0]}.",
                "Give the translation and nothing else.",
                metadata=RULES_OUT | FOR_PEOPLE,
            )


def without_stray_text(text: str, source: str, speaker_names: Sequence[str]) -> str:
    steps = list(_unwrap(text, source, speaker_names))
    return steps[-1][1] if steps else text


def _unwrap(text: str, source: str, speaker_names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each wrapping's name, and the text without it."""
    while _MAY_BE_WRAPPED.search(text):
        before = text
        for name, pattern, kept, excuses in (*_WRAPPINGS, *map(_speaker_label, speaker_names)):
            if pattern.search(text) and not pattern.search(source) and not any(each in source for each in excuses):
                text = pattern.sub(kept, text).strip()
                yield name, text
        if text == before:
            return


def _speaker_label(name: str) -> _Wrapping:
    return _Wrapping("the speaker's name", re.compile(rf"\A{re.escape(name)} ?[:：]\s*(?=\S)"), "", _COLONS)

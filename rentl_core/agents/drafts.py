"""A line while agents work on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rentl_core.fingerprints import fingerprint
from rentl_core.indexed_script import SPOKEN, has_words, line_fingerprint
from rentl_core.knowledge.matching import TermIndex
from rentl_core.llm.pricing import estimate_tokens
from rentl_core.markup.base import Markup
from rentl_core.outcomes import Origin
from rentl_core.store.rows import Outcome
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line
from rentl_schemas.plan import Reason


class Unit:
    """A line of the source. Equal interface strings are one unit."""

    __slots__ = (
        "_has_words",
        "_kept_apart",
        "_plain",
        "_tokens",
        "fingerprint",
        "has_context",
        "index",
        "is_spoken",
        "key",
        "line",
        "markup",
        "memory",
        "needed",
        "notes",
        "selected",
        "summary",
    )

    def __init__(
        self,
        index: int,
        key: int,
        line: Line,
        markup: Markup,
        kept_apart: set[int] | None = None,
        *,
        fingerprint: int | None = None,
        has_words: bool | None = None,
    ) -> None:
        """`kept_apart` holds indexes, and outlives the unit. The last two are for a caller that knows them already."""
        self.index, self.key, self.line, self.markup = index, key, line, markup
        self.fingerprint = line_fingerprint(line) if fingerprint is None else fingerprint
        self._has_words = has_words
        self._plain: str | None = None  # These two wait until asked for: most nights need them for few lines.
        self._tokens: int | None = None
        self.is_spoken = line.kind in SPOKEN
        self.selected = True  # Within the part of the script that this run was asked for.
        self.needed = True  # Some language of this run has yet to translate it.
        self._kept_apart = set[int]() if kept_apart is None else kept_apart
        self.has_context = False  # The three fields below have been filled, by the agents of the source.
        self.summary: str | None = None
        self.notes: tuple[str, ...] = ()
        self.memory: Mapping[str, str] | None = None

    @property
    def kept_apart(self) -> bool:
        """A model has refused it, so it is kept out of other lines' requests."""
        return self.index in self._kept_apart

    @kept_apart.setter
    def kept_apart(self, value: bool) -> None:
        (self._kept_apart.add if value else self._kept_apart.discard)(self.index)

    @property
    def plain(self) -> str:
        if self._plain is None:
            self._plain = self.markup.plain(self.line.text)
        return self._plain

    @property
    def has_words(self) -> bool:
        if self._has_words is None:
            self._has_words = has_words(self.plain)
        return self._has_words

    @property
    def tokens(self) -> int:
        if self._tokens is None:
            self._tokens = estimate_tokens(self.line.text)
        return self._tokens


@dataclass(slots=True, eq=False)
class Draft:
    """A unit in one language, as the agents so far have left it."""

    unit: Unit
    _terms: Sequence[Term] = ()
    _terms_fingerprint: int = 0
    glossary: TermIndex | None = None
    """Where its terms are to be looked up, once they are asked for."""
    text: str | None = None
    origin: Origin = "to_do"
    reason: str | None = None
    run_id: str | None = None
    awaited: bool = False
    """An earlier agent has yet to answer, so later ones must not pay for this text."""
    forecast: Reason | None = None
    """In a plan, why an earlier agent is about to work on the line."""
    checked: str | None = None
    """The text that `check_findings` are about."""
    check_findings: tuple[Finding, ...] = ()
    other_findings: tuple[Finding, ...] = ()
    notices: tuple[Finding, ...] = ()
    """Findings for people alone, which no editor can mend."""
    earlier_wording: str | None = None
    """A person's translation of what the line said before, where that can no longer be used."""
    twins: Sequence[str] = ()
    unreviewed: bool = False
    was_flagged: bool = False
    edit_rejected: bool = False
    was_refused: bool = False
    settled_by: str | None = None
    """The editor that could improve it no further."""
    translated_by_model: bool = False
    waiting: tuple[tuple[int, tuple[Reason, ...]], ...] = ()
    """For each agent so far that has no current result for the line: the place of its turn, and the reasons."""
    depends_on_repeats: bool = False
    """It has, or may get, the result of another line that says the same."""
    _fingerprinted: str | None = None
    _text_fingerprint: int = 0

    @property
    def terms(self) -> Sequence[Term]:
        if self.glossary:
            self._look_up(self.glossary)
        return self._terms

    @property
    def terms_fingerprint(self) -> int:
        if self.glossary:
            self._look_up(self.glossary)
        return self._terms_fingerprint

    def _look_up(self, glossary: TermIndex) -> None:
        if matched := glossary.matches(self.unit.plain, self.unit.line.speaker):
            self._terms, self._terms_fingerprint = matched, _approved_fingerprint(matched)
        self.glossary = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.check_findings + self.other_findings

    @property
    def is_machine_made(self) -> bool:
        """Only such text goes to critics and editors."""
        return not self.awaited and self.origin in ("model", "edited")

    @property
    def text_fingerprint(self) -> int:
        """A fingerprint of the line together with its present text."""
        if self._fingerprinted is not self.text or not self._text_fingerprint:
            self._fingerprinted, self._text_fingerprint = self.text, fingerprint(self.unit.fingerprint, self.text)
        return self._text_fingerprint

    def rewrite(self, text: str | None, origin: Origin, run_id: str) -> None:
        self.text, self.origin, self.run_id, self.reason = text, origin, run_id, None


def _approved_fingerprint(terms: Sequence[Term]) -> int:
    approved = sorted(
        "\2".join([term.term, term.translation, term.note or "", *term.alternatives, "\3", *term.forbidden])
        for term in terms
        if not term.proposed
    )
    return fingerprint(*approved) if approved else 0


@dataclass(slots=True, eq=False)
class Item:
    """A draft that an agent has to work on."""

    draft: Draft
    input_fingerprint: int
    """The fingerprint of what the agent is given."""
    reason: Reason
    done: bool = False
    fault: str | None = None
    """What was wrong with the last answer."""
    tries: int = 0

    @property
    def unit(self) -> Unit:
        return self.draft.unit


class Made(NamedTuple):
    """What an agent made of an item, ready to be stored."""

    text: str | None = None
    data: str | None = None
    outcome: Outcome = Outcome.DONE

"""Agents that need no model."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rentl_core.agents.base import Agent, LanguageView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.errors import RentlError, RunError
from rentl_core.fingerprints import fingerprint
from rentl_core.markup.base import Markup
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.base import Record
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line
from rentl_schemas.phases import Phase


class FreeAgent(Agent):
    @abstractmethod
    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        """One for each item. It runs in a thread."""


@dataclass(frozen=True)
class Job:
    line: Line
    markup: Markup
    language: str | None
    """None in context and pretranslation."""
    translation: str | None
    findings: Sequence[Finding]
    terms: Sequence[Term]


class Contribution(Record):
    notes: tuple[str, ...] = ()
    """For the translator, from context or pretranslation."""
    findings: tuple[Finding, ...] = ()
    """From qa."""
    text: str | None = None
    """From translate or edit. It is dropped unless its markup is whole."""


class LineAgent(FreeAgent):
    """The way to add an agent in Python: name its phase, and say what it makes of one line."""

    version: ClassVar[str] = "1"
    """Change it, and every line is looked at again."""

    @abstractmethod
    def work(self, job: Job) -> Contribution | None: ...

    @property
    def result_kind(self) -> str:
        return f"{self.phase}/{self.name}"

    def recipe(self, language: str) -> int:
        return fingerprint(self.version, repr(self.setup.config.phase(self.phase).parameters))

    def input_fingerprint(self, draft: Draft) -> int | None:
        if not self.phase.per_language:
            return draft.unit.fingerprint if draft.unit.has_words else None
        untranslated = self.phase is Phase.TRANSLATE and draft.text is None and draft.origin != "copied"
        if draft.is_machine_made or untranslated:
            return fingerprint(draft.unit.fingerprint, draft.text, *(finding.check for finding in draft.findings))
        return None

    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        return [self._made(item.draft, lines.language) for item in items]

    def _made(self, draft: Draft, language: str) -> Made:
        line, markup = draft.unit.line, draft.unit.markup
        try:
            given = self.work(Job(line, markup, language or None, draft.text, draft.findings, draft.terms))
        except RentlError:
            raise
        except Exception as error:
            message = f"The agent {self.name} failed on line {line.line_id}: {error!r}."
            raise RunError(message, "Mend it, or take it out of the phase.", code="phase_execution_failed") from error
        if given is None:
            return Made()
        if given.text is not None and (faults := markup.faults(line.text, given.text)):
            return Made(" ".join(faults), outcome=Outcome.REJECTED)
        return Made(given.text, given.model_dump_json(exclude={"text"}) if given.notes or given.findings else None)

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if result.outcome != Outcome.DONE:
            return
        if result.data:
            given = Contribution.model_validate_json(result.data)
            draft.other_findings += given.findings
            if not self.phase.per_language:
                draft.unit.notes += given.notes
        if result.text is not None and self.writes_text:
            draft.rewrite(result.text, "model" if self.phase is Phase.TRANSLATE else "edited", result.run_id)
            draft.awaited = False

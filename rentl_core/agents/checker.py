"""`deterministic_checks`: runs the configured checks over every translation."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from rentl_core.agents.base import FINDINGS, LanguageView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.local import FreeAgent
from rentl_core.checks.base import Subject
from rentl_core.checks.suite import CheckSuite
from rentl_core.fingerprints import fingerprint
from rentl_core.store.rows import Result
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import LineKind
from rentl_schemas.phases import Phase


def subject_of(draft: Draft, text: str, lines: LanguageView) -> Subject:
    source_language = lines.state.setup.config.source_language
    return Subject(draft.unit.line, text, source_language, lines.language, draft.unit.markup, draft.terms, draft.twins)


def is_no_worse(after: Sequence[Finding], before: Sequence[Finding]) -> bool:
    """Mending small faults does not make up for a graver one."""
    return _gravity(after) <= _gravity(before)


def _gravity(findings: Sequence[Finding]) -> list[int]:
    return sorted((finding.severity.rank for finding in findings), reverse=True)


class Checker(FreeAgent):
    """Runs the checks over every translation, people's too, and again over whatever an editor changed."""

    phase = Phase.QA

    @cached_property
    def _suite(self) -> CheckSuite:
        return CheckSuite(self.setup.checks)

    @cached_property
    def _spelt(self) -> dict[Term, str]:
        return {}

    def _spelt_out(self, term: Term) -> str:
        return self._spelt.get(term) or self._spelt.setdefault(term, term.model_dump_json(exclude_defaults=True))

    def recipe(self, language: str) -> int:
        return fingerprint(self.setup.checks.model_dump_json(), *self.setup.config.project.formats.markup_patterns)

    def prepare(self, lines: LanguageView) -> None:
        seen: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
        for draft in [draft for draft in lines.in_window if not draft.unit.is_spoken]:
            line = draft.unit.line
            if line.kind is LineKind.INTERFACE and draft.text is not None:
                earlier = seen[line.text, line.note]
                draft.twins = tuple(earlier)
                if draft.text not in earlier:
                    earlier.append(draft.text)

    def input_fingerprint(self, draft: Draft) -> int | None:
        if draft.checked is draft.text or draft.awaited or draft.origin == "copied":
            return None
        encoding = draft.unit.line.encoding
        if not (encoding or draft.twins or draft.terms):
            return draft.text_fingerprint
        return fingerprint(draft.text_fingerprint, encoding, *draft.twins, *map(self._spelt_out, draft.terms))

    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        found = (self._suite.inspect(subject_of(item.draft, item.draft.text or "", lines)) for item in items)
        return [Made(data=FINDINGS.dump_json(tuple(findings)).decode() if findings else None) for findings in found]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        draft.checked = draft.text
        draft.check_findings = FINDINGS.validate_json(result.data) if result.data else ()

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:
        draft.check_findings = ()

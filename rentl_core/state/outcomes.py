"""What each line of a language ends as, and the sums of that."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, count, islice
from operator import attrgetter

from rentl_core.corrections.progress import progress_of
from rentl_core.outcomes import LineOutcome
from rentl_core.sequences import OnDemand
from rentl_core.state.line_states import Status, details_in
from rentl_core.state.people import Said
from rentl_core.state.script import ScriptState
from rentl_schemas.findings import Finding
from rentl_schemas.lines import Line
from rentl_schemas.reports import LanguageReport


class Outcomes(OnDemand[LineOutcome]):
    """One for each line of the script that the language needs. Making it blocks; reading it does not."""

    def __init__(self, state: ScriptState, language: str, said: Mapping[int, Said]) -> None:
        self._state, self._language, self._said, self._script = state, language, said, state.script
        self._rows = state.line_states(language)
        self.places: Sequence[int] = range(len(self._script.lines))
        self._indexes: Sequence[int] = self._script.unit_of
        if any(each.only_languages is not None for each in self._script.all_traits):
            languages = map(attrgetter("only_languages"), self._script.line_traits)
            self.places = array("i", compress(count(), (only is None or language in only for only in languages)))
            self._indexes = array("i", map(self._script.unit_of.__getitem__, self.places))

    def __len__(self) -> int:
        return len(self.places)

    def _make(self, index: int) -> LineOutcome:
        unit, rows = self._indexes[index], self._rows
        line = self._script.lines[self.places[index]]
        return self._outcome(line, rows.text(unit), rows.statuses[unit], rows.keys[unit])

    def _outcome(self, line: Line, text: str | None, status: Status, key: int) -> LineOutcome:
        details, said = details_in(status.details), self._said.get(key)
        earlier = details.earlier_text if status.run_id == self._state.run_id else None
        findings = details.findings + details.notices + (said.findings if said else ())
        made_in, entries = None if text is None else status.run_id, said.entries if said else ()
        return LineOutcome(line, text, status.origin, findings, details.reason, made_in, earlier, entries)

    def has_origin(self, origin: str) -> bool:
        return any(status.origin == origin for status in set(self._statuses()))

    def flagged(self) -> Iterator[LineOutcome]:
        """Those with findings, and those that were set aside."""
        return map(self._make, self.flagged_numbers())

    def flagged_numbers(self) -> list[int]:
        def is_flagged(status: Status) -> bool:
            details = details_in(status.details)
            return bool(details.findings or details.notices) or status.origin == "set_aside"

        commented = {key for key, said in self._said.items() if said.findings}
        by_people = compress(count(), map(commented.__contains__, self._keys())) if commented else ()
        return sorted({*self._numbers_where(is_flagged), *by_people})

    def all_numbers(self) -> range:
        return range(len(self))

    def changed_numbers(self) -> Iterator[int]:
        return self._numbers_where(lambda status: status.run_id == self._state.run_id and status.has_text)

    def _numbers_where(self, holds: Callable[[Status], bool]) -> Iterator[int]:
        wanted = set(filter(holds, set(self._rows.statuses)))
        return compress(count(), map(wanted.__contains__, self._statuses()) if wanted else ())

    def _statuses(self) -> Iterator[Status]:
        return map(self._rows.statuses.__getitem__, self._indexes)

    def _keys(self) -> Iterator[int]:
        return map(self._rows.keys.__getitem__, self._indexes)

    def _alike(self) -> tuple[list[LineOutcome], list[int]]:
        """An outcome without its texts for each group of lines that differ in nothing else, and the groups' sizes."""
        scenes = map(attrgetter("scene_id"), map(self._script.line_traits.__getitem__, self.places))
        keys = map({key: key for key in self._said}.get, self._keys())
        groups = Counter(zip(scenes, self._statuses(), keys, strict=True))

        @cache
        def blank(scene: str | None) -> Line:
            return Line(line_id="", text="", scene_id=scene)

        alike = [
            self._outcome(blank(scene), "" if each.has_text else None, each, key or 0) for scene, each, key in groups
        ]
        return alike, list(groups.values())

    def tally(self) -> LanguageReport:
        alike, sizes = self._alike()
        origins, changed, findings = Counter[str](), 0, list[Finding]()
        for outcome, size in zip(alike, sizes, strict=True):
            origins[outcome.origin] += size
            changed += size * (outcome.run_id == self._state.run_id)
            findings += outcome.findings * size
        details = (details_in(status.details) for status in self._rows.statuses if status.details)
        threshold, flagged, left, rejected = self._state.setup.config.quality.edit_from.rank, 0, 0, 0
        for each in filter(attrgetter("was_flagged"), details):
            flagged, rejected = flagged + 1, rejected + each.edit_rejected
            left += any(finding.severity.rank >= threshold for finding in each.findings)
        progress = progress_of(alike, self._language, sizes)
        return LanguageReport(
            target_language=self._language,
            lines=len(self),
            translated=len(self) - origins["set_aside"] - origins["to_do"],
            human=origins["correction"] + origins["existing"],
            set_aside=origins["set_aside"],
            to_do=origins["to_do"],
            changed_this_run=changed,
            findings_by_severity=dict(Counter(finding.severity for finding in findings)),
            findings_by_category=dict(Counter(finding.category for finding in findings)),
            findings_by_check=dict(Counter(finding.check for finding in findings).most_common()),
            review=progress.whole,
            scene_review=progress.scene_review(),
            edits_fixed=flagged - left,
            edits_left=left,
            edits_rejected=rejected,
        )


def excerpt(by_language: Mapping[str, Outcomes], most: int) -> dict[str, list[LineOutcome]]:
    """The same lines of each language, in story order: first the flagged ones, then those changed, then the rest."""
    chosen: set[int] = set()
    for numbers_of in (Outcomes.flagged_numbers, Outcomes.changed_numbers, Outcomes.all_numbers):
        firsts = (map(each.places.__getitem__, islice(numbers_of(each), most)) for each in by_language.values())
        chosen.update(sorted(set(chain.from_iterable(firsts)) - chosen)[: most - len(chosen)])
    return {
        language: each.at(compress(count(), map(chosen.__contains__, each.places)))
        for language, each in by_language.items()
    }

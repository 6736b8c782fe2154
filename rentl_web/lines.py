"""One language's lines in memory, as a survey found them and as the editor has changed them since."""

import asyncio
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rentl_core.agents.checker import subject_of
from rentl_core.agents.drafts import Draft
from rentl_core.checks.suite import CheckSuite
from rentl_core.corrections.filing import Author, Decisions
from rentl_core.corrections.matching import EqualLines
from rentl_core.corrections.progress import progress_of
from rentl_core.errors import InvalidInput
from rentl_core.fingerprints import fingerprint
from rentl_core.memory import collect_garbage_less_often
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.fixes import fault_in
from rentl_core.review.repeats import Repeats
from rentl_core.script import read_script
from rentl_core.survey import survey
from rentl_schemas.findings import Finding
from rentl_schemas.options import RunOptions
from rentl_schemas.review import Progress
from rentl_web.messages import Row

# A fresh clone has every correction of the game unchecked, which is a run's job.
_MOST_CHECKED_ON_OPENING = 2_000


class Lines:
    """Its methods block. Lines go by their place in `outcomes`."""

    def __init__(self, project: Project, language: str) -> None:
        self.project, self.language = project, language
        self.author = Author.of(project).name
        collect_garbage_less_often()
        ingested = asyncio.run(read_script(project))
        self.text_boxes = ingested.format.text_boxes(ingested.files, language)
        self.survey = survey(project, RunOptions(languages=[language]), ingested)
        self.state = self.survey.state
        self.outcomes = list(outcomes := self.survey.outcomes_on_demand(language))
        self.language_state = self.state.window(language, ())
        self.patterns = tuple(project.config.project.formats.markup_patterns)
        self.places = {outcome.line.line_id: place for place, outcome in enumerate(self.outcomes)}
        drafts, unit_of = self.language_state.drafts, self.state.script.unit_of
        self.drafts = [drafts[unit_of[place]] for place in outcomes.places]
        self._suite = CheckSuite(self.state.setup.checks)
        self._check_new_corrections()
        self.equal = EqualLines([outcome.line for outcome in self.outcomes], language)
        self.searched = list(map(_searched, self.outcomes))
        progress = progress_of(self.outcomes, language)
        self.whole, self.scenes = progress.whole, {scene.scene_id: scene for scene in progress.scenes}
        self._repeats = Repeats(self.outcomes, self.equal.indexes if self.state.shares_repeats else ())
        self._other_uses: defaultdict[int, list[int]] = defaultdict(list)
        for place, first in self.equal.stand_ins.items():
            if place != first:
                self._other_uses[first].append(place)
        self._served: defaultdict[int, list[int]] = defaultdict(list)
        for place in self.equal.indexes:
            for entry in self.outcomes[place].entries:
                self._served[id(entry)].append(place)

    def _check_new_corrections(self) -> None:
        """Those that no run has seen, such as the editor's own of yesterday."""
        unchecked = [
            (outcome.decision.date or "", place)
            for place, outcome in enumerate(self.outcomes)
            if outcome.decision and self.drafts[place].checked != outcome.text
        ]
        for _, place in sorted(unchecked)[-_MOST_CHECKED_ON_OPENING:]:
            outcome = self.outcomes[place]
            found = self.inspect(place, outcome.text or "")
            self.outcomes[place] = replace(outcome, findings=(*found, *outcome.findings))

    def close(self) -> None:
        if self.state.store:
            self.state.store.close()

    def place_of(self, line_id: str) -> int:
        if line_id not in self.places:
            advice = "The script has changed. Copy what you typed, and search for the line."
            raise InvalidInput(f"The script has no line {line_id!r} any more.", advice, code="not_found")
        return self.places[line_id]

    def row(self, place: int) -> Row:
        outcome, line = self.outcomes[place], self.outcomes[place].line
        return Row(
            line_id=line.line_id,
            version=self.version(place),
            scene=line.scene_id,
            speaker=line.speaker,
            source=line.text,
            text=outcome.text,
            tags=self.tags(place, outcome.text or ""),
            origin=outcome.origin,
            state=outcome.state,
            findings=tuple(sorted(outcome.findings, key=lambda finding: -finding.severity.rank)),
            reason=outcome.reason,
            by=outcome.decision.by if outcome.decision else None,
            uses=len(self.uses_of(place)),
            repeats=len(self.repeats_of(place)),
        )

    def version(self, place: int) -> str:
        outcome, line = self.outcomes[place], self.outcomes[place].line
        decided = sorted(entry.model_dump_json(include={"kind", "text", "comment"}) for entry in outcome.entries)
        return str(fingerprint(line.scene_id, line.speaker, line.text, outcome.text, *decided))

    def tags(self, place: int, text: str) -> list[str]:
        unit = self.drafts[place].unit
        tokens = (token.text for each in (unit.line.text, text) for token in unit.markup.scan(each))
        return list(dict.fromkeys(token for token in tokens if token.strip()))

    def inspect(self, place: int, text: str) -> list[Finding]:
        return self._suite.inspect(subject_of(self.drafts[place], text, self.language_state))

    def mended(self, place: int, typed: str) -> tuple[str, str | None]:
        """The text to save, and why it cannot be saved."""
        outcome, line = self.outcomes[place], self.outcomes[place].line
        text = typed if typed == outcome.text else self.drafts[place].unit.markup.repair(line.text, typed)
        if not text.strip() and line.text.strip():
            return text, "The translation is empty."
        if "\0" in text:
            return text, "The translation holds a NUL character."
        fault = fault_in(line, text, self.patterns)
        return text, fault and fault[1]

    def decisions_on(self, places: Sequence[int]) -> tuple[Decisions, list[int]]:
        """Over just the lines that bear on their entries, with their indexes there. The whole script would be slow."""
        firsts = [self.equal.stand_ins[place] for place in places]
        bearing = set[int]()
        for outcome in (self.outcomes[first] for first in firsts):
            line = outcome.line
            bearing.update(self.equal.groups[line.scene_id or "", line.speaker or "", line.text])
            bearing.update(other for entry in outcome.entries for other in self._served.get(id(entry), ()))
        near, author = sorted(bearing), Author(self.author, "the editor")
        decisions = Decisions([self.outcomes[each] for each in near], self.language, author)
        return decisions, [bisect_left(near, first) for first in firsts]

    def uses_of(self, place: int) -> list[int]:
        """Equal interface strings and names are one line, which stands in all these places."""
        first = self.equal.stand_ins[place]
        return [first, *self._other_uses.get(first, ())]

    def repeats_of(self, place: int) -> list[int]:
        return self._repeats.of(self.equal.stand_ins[place])

    def put(self, outcomes: Mapping[int, LineOutcome]) -> None:
        """Call it once the change is on disk."""
        for place, after in outcomes.items():
            before, self.outcomes[place] = self.outcomes[place], after
            self.searched[place] = _searched(after)
            _show(self.drafts[place], after)
            lost, won = (progress_of([each], self.language).whole for each in (before, after))
            scene = after.line.scene_id
            self.scenes[scene] = _moved(self.scenes.get(scene, Progress(scene_id=scene)), lost, won)
            self.whole = _moved(self.whole, lost, won)

    def scenes_of(self, places: Iterable[int]) -> list[Progress]:
        names = dict.fromkeys(self.outcomes[place].line.scene_id for place in places)
        return [self.scenes[name] for name in names if name in self.scenes]


def folded(text: str) -> str:
    """A search knows neither letter case nor character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def _searched(outcome: LineOutcome) -> str:
    line = outcome.line
    return folded(f"{line.text}\0{outcome.text or ''}\0{line.line_id}")


def _show(draft: Draft, outcome: LineOutcome) -> None:
    """A model that is asked about the next line sees this one as it now reads."""
    draft.text, draft.origin = outcome.text, outcome.origin


def _moved(progress: Progress, lost: Progress, won: Progress) -> Progress:
    counts = progress.model_dump(exclude={"scene_id"}).items()
    return progress.model_copy(update={name: n - getattr(lost, name) + getattr(won, name) for name, n in counts})

"""One language in the editor: keeps its lines current, and saves and takes back decisions."""

import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rentl_core import findings
from rentl_core.config.loading import load_project
from rentl_core.corrections import filing
from rentl_core.corrections.file import CorrectionsFile
from rentl_core.corrections.filing import Decisions
from rentl_core.corrections.reading import corrections_path
from rentl_core.errors import InvalidInput
from rentl_core.outcomes import LineOutcome
from rentl_core.review.languages import chosen_language
from rentl_core.store.lock import is_held
from rentl_core.store.store import Store
from rentl_web.lines import Lines
from rentl_web.messages import Comment, Pulse, Restored, Save, Saved
from rentl_web.watching import Stamp, script_files, stamp_of, team_files


class _Step(NamedTuple):
    path: Path
    line_id: str
    reading: int
    before: dict[int, LineOutcome] | None
    """By their places in that reading of the script."""


class Session:
    """Its methods block, and take turns."""

    def __init__(self, config_path: Path, language: str) -> None:
        self._config_path, self._language = config_path, language
        self._turn = threading.RLock()
        self._lines: Lines | None = None
        self._steps: deque[_Step] = deque(maxlen=filing.UNDO_STEPS)
        self._stamps: dict[Path, Stamp] = {}
        self._corrections: Stamp = None
        self._file: CorrectionsFile | None = None
        self._last_result = self._reading = 0
        self._has_unfiled_edits = False
        self.revision = int(time.time() * 1000)

    @contextmanager
    def reading(self) -> Generator[Lines]:
        with self._turn:
            yield self._lines or self.read_again()

    def read_again(self) -> Lines:
        """If that fails, the lines stay as they were. Stamps come first, so that a change meanwhile is noticed."""
        with self._turn:
            project = load_project(self._config_path)
            language = chosen_language(project, self._language)
            known = (outcome.line.file for outcome in self._lines.outcomes) if self._lines else ()
            stamps = {path: stamp_of(path) for path in (*team_files(project, language), *script_files(project, known))}
            corrections = stamp_of(corrections_path(project, language))
            with Store.open(project) if Store.exists(project) else nullcontext() as store:
                last_result = store.results.last_row() if store else 0
            lines = Lines(project, language)
            files = script_files(project, (outcome.line.file for outcome in lines.outcomes))
            self._stamps = {path: stamp_of(path) for path in files - stamps.keys()} | stamps
            self._corrections, self._last_result, self._has_unfiled_edits = corrections, last_result, True
            self.close()
            self._lines, self._file = lines, None
            self._reading += 1
            self.revision += 1
            return lines

    def close(self) -> None:
        if self._lines:
            self._lines.close()

    def pulse(self) -> Pulse:
        """A run stores results all the time, so those wait for its end."""
        with self.reading() as lines:
            store = lines.state.store
            is_running = bool(store and is_held(store))
            has_results = store.results.last_row() != self._last_result if store else Store.exists(lines.project)
            has_changed = any(stamp_of(path) != stamp for path, stamp in self._stamps.items())
            if has_changed or self._others_decided(lines) or (has_results and not is_running):
                self.read_again()
            return Pulse(revision=self.revision, is_running=is_running)

    def _others_decided(self, lines: Lines) -> bool:
        return stamp_of(corrections_path(lines.project, lines.language)) != self._corrections

    def _was_redone(self, lines: Lines, line_id: str) -> bool:
        store, place = lines.state.store, lines.places.get(line_id)
        if store is None or place is None or lines.outcomes[place].decision:
            return False
        stored = store.results.of_lines(lines.language, [key := lines.drafts[place].unit.key]).get(key, ())
        shown = lines.outcomes[place].text
        return any(each.row > self._last_result and each.result.text not in (None, shown) for each in stored)

    @contextmanager
    def deciding(self, line_id: str = "") -> Generator[Lines]:
        """With all that others have decided, who must wait meanwhile, and with that line's latest translation."""
        with self.reading() as lines, filing.locked(lines.project):
            yield self.read_again() if self._others_decided(lines) or self._was_redone(lines, line_id) else lines

    def file(self, lines: Lines, decisions: Decisions, line_id: str, after: dict[int, LineOutcome] | None) -> None:
        """Call it while `deciding`. Without the lines' outcomes, all are read again."""
        if self._has_unfiled_edits:
            lines.survey.file_hand_edits(lines.project)  # The decision may overrule one.
            self._has_unfiled_edits = False
        before = after and {place: lines.outcomes[place] for place in after}
        self._file = decisions.save(lines.project, self._file)
        self._steps.append(_Step(filing.undo_steps(lines.project, lines.language)[-1], line_id, self._reading, before))
        self._show(lines, after)

    def _show(self, lines: Lines, outcomes: dict[int, LineOutcome] | None) -> None:
        self.revision += 1
        if outcomes:  # Else the stamp stays behind, and the next look reads the file.
            lines.put(outcomes)
            self._corrections = stamp_of(corrections_path(lines.project, lines.language))

    def save(self, save: Save) -> Saved:
        """The line's own text is an approval, and any other a correction."""
        with self.deciding(save.line_id) as lines:
            place = lines.place_of(save.line_id)
            if save.version != lines.version(place):
                return self._saved(lines, place, is_conflict=True)
            text, fault = lines.mended(place, save.text)
            if fault:
                raise InvalidInput(fault)
            found = tuple(lines.inspect(place, text))
            places = [place] if save.is_alone else [place, *lines.repeats_of(place)]
            decisions, indexes = lines.decisions_on(places)
            changed = [each for each, index in zip(places, indexes, strict=True) if decisions.correct(index, text)]
            after: dict[int, LineOutcome] = {}
            for each, change in zip(changed, decisions.changes, strict=True):
                for use in lines.uses_of(each):
                    before = lines.outcomes[use]
                    kept = (entry for entry in before.entries if entry not in change.removed)
                    after[use] = LineOutcome(before.line, text, "correction", found, entries=(*change.added, *kept))
            if after:
                self.file(lines, decisions, save.line_id, after)
            return self._saved(lines, place, list(after))

    def comment(self, said: Comment) -> Saved:
        with self.deciding(said.line_id) as lines:
            place = lines.place_of(said.line_id)
            if said.version != lines.version(place):
                return self._saved(lines, place, is_conflict=True)
            decisions, (index,) = lines.decisions_on([place])
            if not decisions.comment(index, said.comment):
                return self._saved(lines, place)
            (entry,), after = decisions.changes[0].added, dict[int, LineOutcome]()
            for each in lines.uses_of(place):
                outcome = lines.outcomes[each]
                flagged = (*outcome.findings, findings.comment(entry))
                after[each] = replace(outcome, findings=flagged, entries=(*outcome.entries, entry))
            self.file(lines, decisions, said.line_id, after)
            return self._saved(lines, place, list(after))

    def _saved(self, lines: Lines, place: int, changed: list[int] | None = None, *, is_conflict: bool = False) -> Saved:
        return Saved(
            row=lines.row(place),
            is_conflict=is_conflict,
            revision=self.revision,
            whole=lines.whole,
            scenes=lines.scenes_of(changed or ()),
            lines=len(changed or ()),
        )

    def undo(self) -> Restored:
        """Only the editor's own steps: a key must not take back an import that was made in a terminal."""
        with self.deciding() as lines:
            on_disk = filing.undo_steps(lines.project, lines.language)
            while self._steps and self._steps[-1].path not in on_disk:
                self._steps.pop()
            if not self._steps:
                raise InvalidInput("There is nothing more to undo here.")
            if self._steps[-1].path != on_disk[-1]:
                raise InvalidInput("The last change was not made here.", "`rentl review undo` takes it back.")
            undone = filing.undo(lines.project, lines.language)
            step, self._file = self._steps.pop(), None
            is_known = step.reading == self._reading and not undone.changed_since
            self._show(lines, step.before if is_known else None)
            return Restored(line_id=step.line_id, lines=undone.lines, changed_since=undone.changed_since)

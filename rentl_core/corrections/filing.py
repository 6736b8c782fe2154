"""Puts people's decisions into the corrections file, and takes them back. Sheets, commands and runs all come here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from rentl_core.corrections.file import CorrectionsFile
from rentl_core.corrections.matching import NAMING, EqualLines
from rentl_core.corrections.reading import corrections_path, open_corrections
from rentl_core.errors import InvalidInput
from rentl_core.files.atomic import replace_file
from rentl_core.files.git import merge_by_keeping_both, user_name
from rentl_core.findings import CONFLICT, OUTDATED, OVERRIDES
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_schemas.base import Record
from rentl_schemas.lines import Line
from rentl_schemas.primitives import new_id, now
from rentl_schemas.review import EntryKind, FiledCorrection, Undone

UNDO_STEPS = 20


class Change(Record):
    """To one line's entries."""

    removed: tuple[FiledCorrection, ...] = ()
    added: tuple[FiledCorrection, ...] = ()


class _Step(Record):
    via: str | None
    changes: list[Change]


@dataclass(frozen=True)
class Author:
    name: str | None
    via: str | None = None
    date: str = field(default_factory=lambda: now().strftime("%Y-%m-%dT%H:%M:%SZ"))

    @staticmethod
    def of(project: Project, name: str | None = None, via: str | None = None) -> "Author":
        """Blocks. Without a name, git's user."""
        return Author(name or user_name(project.workspace), via)


class Decisions:
    """Collects one person's decisions about one language's lines, which go by their place in `outcomes`."""

    def __init__(self, outcomes: Sequence[LineOutcome], language: str, author: Author) -> None:
        self.outcomes, self.language, self._author = outcomes, language, author
        self.equal = EqualLines([outcome.line for outcome in outcomes], language)
        self._lines_served = Counter(id(entry) for index in self.equal.indexes for entry in outcomes[index].entries)
        self.changes: list[Change] = []

    def once_each(self, indexes: Iterable[int]) -> list[int]:
        """Equal interface strings are one line."""
        return list(dict.fromkeys(self.equal.stand_ins[index] for index in indexes))

    def correct(self, index: int, text: str, comment: str | None = None) -> bool:
        """It overrules all that the line had. False if there is nothing to change."""
        outcome, used = self.outcomes[index], self.outcomes[index].decision
        is_open = any(finding.check in (OUTDATED, CONFLICT, OVERRIDES) for finding in outcome.findings)
        stands = used if used and used.text == text else None
        if stands and not is_open and len(self._own(index)) <= 1 and comment in (None, stands.comment):
            return False
        seen = (each for entry in outcome.entries for each in (*entry.replaces, entry.text))
        in_file = (outcome.line.existing or {}).get(self.language)
        replaces = [each for each in (*seen, in_file, outcome.text) if each not in (None, text)]
        kind = stands.kind if stands else "approval" if text == outcome.text else "correction"
        entry = self._entry(index, kind, text, comment or (stands and stands.comment), replaces)
        self.changes.append(Change(removed=self._own(index), added=(entry,)))
        return True

    def reword(self, index: int, text: str) -> None:
        """For a change to words, made without reading the line: whatever needs review there still does."""
        outcome, used = self.outcomes[index], self.outcomes[index].decision
        in_file = (outcome.line.existing or {}).get(self.language)
        replaces = [each for each in (*(used.replaces if used else (in_file,)), outcome.text) if each != text]
        entry = self._entry(index, "correction", text, used and used.comment, replaces)
        if used and (used.source != entry.source or used.speaker not in (None, entry.speaker)):
            entry = entry.model_copy(update=used.model_dump(include=NAMING))
        self.changes.append(Change(removed=tuple(each for each in self._own(index) if each is used), added=(entry,)))

    def dispute(self, index: int, text: str, comment: str | None = None) -> None:
        """For a text whose author has not seen the line's correction. That stays in use, and the conflict is shown."""
        used = self.outcomes[index].decision
        if used and all(entry.text != text for entry in self.outcomes[index].entries):
            self.changes.append(Change(removed=(used,), added=(self._entry(index, "correction", text, comment), used)))

    def comment(self, index: int, comment: str) -> bool:
        """The line needs review until someone corrects or approves it."""
        outcome = self.outcomes[index]
        if any(entry.comment == comment for entry in outcome.entries):
            return False
        self.changes.append(Change(added=(self._entry(index, "comment", outcome.text or "", comment),)))
        return True

    def _own(self, index: int) -> tuple[FiledCorrection, ...]:
        """An entry that also serves other lines stays for them."""
        return tuple(entry for entry in self.outcomes[index].entries if self._lines_served[id(entry)] == 1)

    def _entry(
        self, index: int, kind: EntryKind, text: str, comment: str | None, replaces: Sequence[str | None] = ()
    ) -> FiledCorrection:
        line, place = self.outcomes[index].line, self.equal.place(index)
        return entry_for(line, place, self.language, kind, text, self._author, replaces, comment)

    def save(self, project: Project, file: CorrectionsFile | None = None) -> CorrectionsFile | None:
        """Blocks. `undo` takes them back together. Returns the file, if it was written.

        Whoever holds the lock, and knows that the file is still that one, can pass it in to spare reading it.
        """
        if not self.changes:
            return None
        with locked(project):
            # First, so that a failure never leaves decisions saved that were reported as not.
            step = _undo_folder(project, self.language) / f"{new_id()}.json"
            record = _Step(via=self._author.via, changes=self.changes).model_dump_json(exclude_defaults=True)
            replace_file(step, record.encode())
            try:
                file = _write(project, self.language, file or open_corrections(project, self.language), self.changes)
            except Exception:
                step.unlink()
                raise
            for old in undo_steps(project, self.language)[:-UNDO_STEPS]:
                old.unlink()
        return file


def entry_for(
    line: Line,
    place: tuple[int, int],
    language: str,
    kind: EntryKind,
    text: str,
    author: Author,
    replaces: Sequence[str | None] = (),
    comment: str | None = None,
) -> FiledCorrection:
    """`place` says which of how many equal lines it is."""
    number, equals = place
    return FiledCorrection(
        language=language,
        kind=kind,
        scene=line.scene_id,
        speaker=line.speaker,
        line_id=line.line_id or None,
        occurrence=f"{number} of {equals}" if equals > 1 else None,
        source=line.text,
        text=text,
        replaces=tuple(dict.fromkeys(filter(None, replaces))),
        comment=comment,
        by=author.name,
        date=author.date,
        via=author.via,
    )


def file_changes(project: Project, language: str, changes: Sequence[Change]) -> None:
    """Blocks."""
    with locked(project):
        _write(project, language, open_corrections(project, language), changes)


def undo(project: Project, language: str) -> Undone:
    """Blocks. Takes back the last decisions saved in this folder, but for lines that were decided again since."""
    with locked(project):
        if not (steps := undo_steps(project, language)):
            advice = "Only decisions made in this folder can be undone. For others, edit the corrections file."
            raise InvalidInput(f"There is nothing to undo in {language}.", advice, code="not_found")
        step, file = _Step.model_validate_json(steps[-1].read_bytes()), open_corrections(project, language)
        present = set(file.corrections)
        back = [
            Change(removed=each.added, added=each.removed) for each in step.changes if present.issuperset(each.added)
        ]
        _write(project, language, file, back)
        steps[-1].unlink()
    return Undone(target_language=language, via=step.via, lines=len(back), changed_since=len(step.changes) - len(back))


def _write(project: Project, language: str, file: CorrectionsFile, changes: Sequence[Change]) -> CorrectionsFile:
    """An entry that someone else has filed meanwhile stays, and shows as a conflict."""
    filed: dict[FiledCorrection, list[FiledCorrection]] = {}
    sources = {removed.source for change in changes for removed in change.removed}
    for entry in file.corrections if sources else ():
        if entry.source in sources:
            filed.setdefault(entry, []).append(entry)
    replacements: dict[int, FiledCorrection | None] = {}
    additions: list[FiledCorrection] = []
    for change in changes:
        places = [id(entry) for removed in change.removed for entry in filed.pop(removed, ())]
        replacements |= dict.fromkeys(places) | dict(zip(places, change.added, strict=False))
        additions += change.added[len(places) :]
    path = corrections_path(project, language)
    merge_by_keeping_both(path.parent, path.name)
    file = file.updated(replacements, additions)
    replace_file(path, file.data)
    return file


def locked(project: Project) -> FileLock:
    """Keeps other threads and processes from filing. Its holder can take it again."""
    project.state_dir.mkdir(parents=True, exist_ok=True)
    return FileLock(project.state_dir / "corrections.lock", is_singleton=True)


def _undo_folder(project: Project, language: str) -> Path:
    return project.state_dir / "undo" / language


def undo_steps(project: Project, language: str) -> list[Path]:
    """Oldest first."""
    return sorted(_undo_folder(project, language).glob("*.json"))

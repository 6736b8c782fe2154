"""People's corrections as they are filed, and what review sheets did."""

from typing import Literal

from pydantic import Field

from rentl_schemas.base import Record
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import Problem

EntryKind = Literal["correction", "approval", "comment"]
ReviewState = Literal["machine", "needs_review", "approved", "corrected"]


class FiledCorrection(Correction):
    occurrence: str | None = Field(default=None, pattern=r"^[1-9][0-9]{0,8} of [1-9][0-9]{0,8}$")
    """Such as "2 of 3", where a speaker says the same thing several times in a scene. Unlike an id, it survives
    renumbering."""
    kind: EntryKind = "correction"
    """An approval locks `text` as a correction does. A comment locks nothing: `text` is what its author saw."""
    by: str | None = None
    date: str | None = None
    comment: str | None = None
    via: str | None = None
    """The sheet, command or file that it came from."""
    replaces: tuple[str, ...] = ()
    """The translations of the line that its author decided against. Any other person's is in conflict with it."""


class SheetExport(Record):
    path: str | None
    """None if no line was selected, and nothing written."""
    target_language: str
    rows: int


class SheetImport(Record):
    target_language: str
    corrections_path: str
    dry_run: bool
    added: int
    replaced: int
    unchanged: int
    left_out: list[Problem]
    """Rows that hold a fix which was not imported."""
    notes: list[Problem]
    """What else deserves a look."""
    orphans: list[Correction]
    """Entries of the corrections file that fit no line of the script."""
    approved: int = 0
    """Those of `added` and `replaced` that keep the line's text."""
    comments: int = 0


class Undone(Record):
    target_language: str
    via: str | None
    """The sheet or command whose decisions were taken back."""
    lines: int
    changed_since: int
    """Lines that were decided again since, and stay as they are."""


class LeftAlone(Record):
    line_id: str
    reason: str


class Approved(Record):
    target_language: str
    dry_run: bool
    approved: int
    already_reviewed: int
    left_alone: list[LeftAlone]


class Replacement(Record):
    line_id: str
    before: str
    after: str


class Replaced(Record):
    target_language: str
    dry_run: bool
    lines: list[Replacement]
    left_alone: list[LeftAlone]


class Progress(Record):
    """Of the lines that people can review: copied ones are not counted."""

    scene_id: str | None = None
    lines: int = 0
    approved: int = 0
    corrected: int = 0
    needs_review: int = 0

    @property
    def scene_name(self) -> str:
        return self.scene_id or "(no scene)"

    @property
    def reviewed(self) -> int:
        return self.approved + self.corrected

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.reviewed // self.lines if self.lines else 100

    def __str__(self) -> str:
        flagged = f", {self.needs_review:,} flagged for review" if self.needs_review else ""
        return f"{self.reviewed:,} of {self.lines:,} reviewed ({self.percent}%){flagged}"


class SceneReview(Record):
    """What a run's report keeps of the scenes' progress. A game may have thousands, and every night has a report."""

    total: int
    finished: int
    unfinished: list[Progress]
    """Up to 50, in the script's order, with those that people have begun first."""

    def __str__(self) -> str:
        return f"{self.finished:,} of {self.total:,} scenes fully reviewed"


class LanguageProgress(Record):
    target_language: str
    whole: Progress
    scenes: list[Progress]

    def scene_review(self) -> SceneReview | None:
        """None where the script is not divided into scenes."""
        if len(self.scenes) < 2:
            return None
        left = sorted((each for each in self.scenes if each.reviewed < each.lines), key=lambda each: not each.reviewed)
        return SceneReview(total=len(self.scenes), finished=len(self.scenes) - len(left), unfinished=left[:50])


class ReviewStatus(Record):
    languages: list[LanguageProgress]

"""What `rentl patch` made."""

from rentl_schemas.base import Record


class PatchCounts(Record):
    lines: int
    """Those that need a translation."""
    translated: int
    reviewed: int
    """Translated or corrected by a person."""
    failing: int
    """With a finding that reaches `quality.fail_on`."""

    @property
    def untranslated(self) -> int:
        return self.lines - self.translated


class PatchReport(Record):
    target_language: str
    path: str
    counts: PatchCounts
    files: list[str]
    size_bytes: int
    warnings: list[str]
    engine_says: str | None = None
    """What the game's engine found when it played the patch, where the config names an engine."""
    screenshots: list[str] = []


class PatchReports(Record):
    patches: list[PatchReport]

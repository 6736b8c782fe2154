"""What only a person can settle about a line."""

from collections.abc import Sequence

from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.review import FiledCorrection

OUTDATED = "correction_outdated"
UNUSABLE = "correction_unusable"
CONFLICT = "correction_conflict"
OVERRIDES = "correction_overrides"
REPLACED = "translation_replaced"
COMMENT = "review_comment"
NEED_REVIEW = frozenset((OUTDATED, UNUSABLE, CONFLICT, REPLACED, COMMENT))

_SETTLE = "with `rentl review approve`, or fix it in a review sheet."


def outdated(made_for: str | None, source: str) -> Finding:
    change = f"The source was “{made_for}”, and is now “{source}”." if made_for else "The speaker has changed."
    message = f"A person settled this translation before the line changed. {change} Confirm it {_SETTLE}"
    return _finding(OUTDATED, Severity.MAJOR, message)


def unusable(faults: Sequence[str]) -> Finding:
    message = f"A person's translation of this line is not used. {' '.join(faults)}"
    return _finding(UNUSABLE, Severity.MAJOR, message, Category.FORMATTING)


def conflict(used: FiledCorrection, others: Sequence[FiledCorrection]) -> Finding:
    rivals = " and ".join(map(_signed, others))
    message = f"People disagree: {_signed(used)} is used, and not {rivals}. Confirm it {_SETTLE}"
    return _finding(CONFLICT, Severity.MAJOR, message)


def conflict_with_file(used: FiledCorrection, in_file: str) -> Finding:
    message = f"{_signed(used)} is used, and not “{in_file}” of the game's own file. Confirm it {_SETTLE}"
    # An entry without a date does not tell whether its author saw the other.
    return _finding(CONFLICT, Severity.MAJOR, message) if used.date else _finding(OVERRIDES, Severity.INFO, message)


def replaced(text: str) -> Finding:
    message = (
        f"A model stands in for a person's translation, which the game's file has lost or marks unfinished: “{text}”"
    )
    return _finding(REPLACED, Severity.INFO, message)


def comment(entry: FiledCorrection) -> Finding:
    return _finding(COMMENT, Severity.INFO, f"{entry.by or 'Someone'} commented: {entry.comment}")


def signature(entry: FiledCorrection) -> str:
    """Such as " by Aiko on 2026-03-01", or as much of it as is known."""
    return (f" by {entry.by}" if entry.by else "") + (f" on {entry.date[:10]}" if entry.date else "")


def _signed(entry: FiledCorrection) -> str:
    origin = ", ".join(filter(None, (entry.by, entry.via)))
    return f"“{entry.text}” ({origin})" if origin else f"“{entry.text}”"


def _finding(check: str, severity: Severity, message: str, category: Category = Category.CONTEXT) -> Finding:
    return Finding(check=check, category=category, severity=severity, message=message)

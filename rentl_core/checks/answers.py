"""What a finding means for a model's answer, and for the editor."""

from pydantic import JsonValue

from rentl_schemas.findings import Finding

ANSWER_CHECKS = frozenset(
    {
        "added_remark",
        "implausible_length",
        "leftover_source",
        "refusal",
        "repetition",
        "stray_text",
        "untranslated_line",
        "wrong_language",
    }
)
"""Run on each answer before it is stored. A finding that does not rule the answer out earns the line a second try."""

RULES_OUT: dict[str, JsonValue] = {"no_translation": True}
"""A finding's metadata, where the text is no translation of its line at all."""
FOR_PEOPLE: dict[str, JsonValue] = {"for_people": True}
"""A finding's metadata, where it never goes to the editor. Else an upgrade would pay for the lines that it marks."""


def rules_out(finding: Finding) -> bool:
    return RULES_OUT.items() <= (finding.metadata or {}).items()


def is_for_people(finding: Finding) -> bool:
    return FOR_PEOPLE.items() <= (finding.metadata or {}).items()

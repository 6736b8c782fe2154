"""The figures that a phase ends with. They describe the whole script, not only what this run did."""

from collections import Counter
from collections.abc import Callable
from operator import attrgetter

from rentl_core.agents.cast import stored_cast
from rentl_core.state.line_states import Details, Status, details_in
from rentl_core.state.script import ScriptState
from rentl_schemas.phases import Phase, Step


def metrics_of(state: ScriptState, step: Step) -> dict[str, float]:
    """Blocks."""
    statuses = state.line_states(step.language).statuses
    counts = Counter(statuses)

    def total(amount: Callable[[Status, Details], int]) -> int:
        return sum(times * amount(status, details_in(status.details)) for status, times in counts.items())

    match step.phase:
        case Phase.CONTEXT:
            cast = stored_cast(state)
            pairs = set(zip(map(attrgetter("scene_id"), state.script.traits), statuses, strict=True))
            summaries = {(scene, details_in(status.details).summary) for scene, status in pairs}
            return {
                "scene_summary_count": sum(bool(summary) for _, summary in summaries),
                "character_count": len(cast.speakers) if cast else 0,
                "term_candidate_count": len(cast.terms) if cast else 0,
                "glossary_term_count": len(state.setup.knowledge.terms),
            }
        case Phase.PRETRANSLATION:
            annotated = total(lambda _, details: bool(details.note_count))
            return {
                "annotation_count": total(lambda _, details: details.note_count),
                "annotated_line_count": annotated,
                "annotation_coverage": annotated / len(statuses) if statuses else 0,
                "memory_match_count": total(lambda _, details: details.has_memory),
            }
        case Phase.TRANSLATE:
            return {"translated_line_count": total(lambda status, _: status.has_text)}
        case Phase.QA:
            return {"issue_count": total(lambda _, details: details.issue_count)}
        case _:
            return {
                "edited_line_count": total(lambda _, details: details.was_flagged),
                "changed_line_count": total(lambda status, _: status.origin == "edited"),
            }

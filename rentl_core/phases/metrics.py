"""The figures that a phase ends with. They describe the whole script, not only what this run did."""

from rentl_core.agents.cast import stored_cast
from rentl_core.state.line_states import details_in
from rentl_core.state.script import ScriptState
from rentl_schemas.phases import Phase, Step


def metrics_of(state: ScriptState, step: Step) -> dict[str, float]:
    """Blocks."""
    rows = state.line_states(step.language)
    details = [details_in(row.details) for row in rows if row.details]
    match step.phase:
        case Phase.CONTEXT:
            cast = stored_cast(state)
            pairs = zip(state.units, rows, strict=True)
            summaries = {(unit.line.scene_id, details_in(row.details).summary) for unit, row in pairs}
            return {
                "scene_summary_count": sum(bool(summary) for _, summary in summaries),
                "character_count": len(cast.speakers) if cast else 0,
                "term_candidate_count": len(cast.terms) if cast else 0,
                "glossary_term_count": len(state.setup.knowledge.terms),
            }
        case Phase.PRETRANSLATION:
            annotated = sum(bool(each.note_count) for each in details)
            return {
                "annotation_count": sum(each.note_count for each in details),
                "annotated_line_count": annotated,
                "annotation_coverage": annotated / len(rows) if rows else 0,
                "memory_match_count": sum(each.has_memory for each in details),
            }
        case Phase.TRANSLATE:
            return {"translated_line_count": sum(row.text is not None for row in rows)}
        case Phase.QA:
            return {"issue_count": sum(each.issue_count for each in details)}
        case _:
            return {
                "edited_line_count": sum(each.was_flagged for each in details),
                "changed_line_count": sum(row.origin == "edited" for row in rows),
            }

"""The figures that a phase ends with. They describe the whole script, not only what this run did."""

from rentl_core.agents.cast import stored_cast
from rentl_core.state.script import ScriptState
from rentl_schemas.phases import Phase, Step


def metrics_of(state: ScriptState, step: Step) -> dict[str, float]:
    """Blocks."""
    lines = state.lines(step.language)
    lines.close()
    units, drafts = state.units, lines.drafts
    match step.phase:
        case Phase.CONTEXT:
            cast = stored_cast(state)
            return {
                "scene_summary_count": len({(unit.line.scene_id, unit.summary) for unit in units if unit.summary}),
                "character_count": len(cast.speakers) if cast else 0,
                "term_candidate_count": len(cast.terms) if cast else 0,
                "glossary_term_count": len(state.setup.knowledge.terms),
            }
        case Phase.PRETRANSLATION:
            annotated = sum(bool(unit.notes) for unit in units)
            return {
                "annotation_count": sum(len(unit.notes) for unit in units),
                "annotated_line_count": annotated,
                "annotation_coverage": annotated / len(units) if units else 0,
                "memory_match_count": sum(bool(unit.memory) for unit in units),
            }
        case Phase.TRANSLATE:
            return {"translated_line_count": sum(draft.text is not None for draft in drafts)}
        case Phase.QA:
            return {"issue_count": sum(len(draft.findings) for draft in drafts)}
        case _:
            return {
                "edited_line_count": sum(draft.was_flagged for draft in drafts),
                "changed_line_count": sum(draft.origin == "edited" for draft in drafts),
            }

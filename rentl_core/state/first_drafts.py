"""How each line starts out in a language, before any agent has seen it."""

from collections.abc import Callable, Mapping, Sequence

from rentl_core import findings
from rentl_core.agents.drafts import Draft
from rentl_core.agents.setup import Corrected
from rentl_core.knowledge.matching import TermIndex
from rentl_core.markup.base import BrokenMarkup
from rentl_schemas.lines import LineKind

_NAME = LineKind.NAME  # An enum's members are slow to look up.


def start_drafts(
    drafts: Sequence[Draft],
    language: str,
    terms: TermIndex,
    corrections: Mapping[int, Corrected],
    is_machine_made: Callable[[int, str], bool],
) -> None:
    """An export that was copied back into the game holds translations too, but those are not people's work."""
    for draft in drafts:
        unit, line = draft.unit, draft.unit.line
        if line.only_languages is not None and language not in line.only_languages:
            draft.origin = "copied"
            continue
        if (has_words := unit.has_words) and not terms.is_empty:
            draft.glossary = terms
        if (corrected := corrections.get(unit.key)) and _correct(draft, corrected):
            continue
        if line.existing and language in line.existing and not is_machine_made(unit.key, line.existing[language]):
            draft.text, draft.origin = line.existing[language], "existing"
        elif not has_words:
            draft.text, draft.origin = line.text, "copied"
        elif line.kind is _NAME and (name := _known_name(draft)):
            draft.text, draft.origin = name, "copied"


def _correct(draft: Draft, corrected: Corrected) -> bool:
    """A person's text wins unless it would break or mislead; then it is kept where it is, and a model stands in."""
    source = draft.unit.line.text
    faults = [] if corrected.in_file else draft.unit.markup.faults(source, corrected.text)
    if corrected.source_replaced:
        faults = [f"It was made for “{corrected.made_for}”."]
    if faults:
        draft.notices = (findings.unusable([*faults, f"It reads: {corrected.text}"]),)
        draft.earlier_wording = corrected.text
        return False
    draft.text, draft.origin = corrected.text, "existing" if corrected.in_file else "correction"
    draft.notices = (findings.outdated(corrected.made_for, source),) if corrected.source_changed else ()
    return True


def _known_name(draft: Draft) -> str | None:
    """A name box shows the rendering that the dialogue was told to use."""
    markup, source = draft.unit.markup, draft.unit.line.text
    for term in draft.terms:
        if term.term == source and term.translation:
            try:
                return markup.restore(term.translation, markup.mask(source))
            except BrokenMarkup:
                return None
    return None

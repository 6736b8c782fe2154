"""The parts of a request that change with its lines: who is in them, their terms, and the lines around them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rentl_core.agents.base import LanguageView
from rentl_core.agents.drafts import Draft, Item, Unit
from rentl_core.agents.rows import one_line, rows_by_label, spoken
from rentl_schemas.knowledge import Character, Term

GUESS = "a guess"


def characters(items: Sequence[Item], lines: LanguageView) -> str:
    """Only those who speak or are named in these lines."""
    cast = lines.state.cast
    present = {who.name: who for item in items for who in cast.present(item.unit.plain, item.unit.line.speaker)}
    known = {name: facts for name, who in present.items() if (facts := _facts(who, lines.language))}
    return "\n".join(one_line(f"- {name}: {facts}") for name, facts in known.items())


def _facts(who: Character, language: str) -> str:
    # A guessed name is in the glossary of the lines that say it. Shown here, a small model writes it into others.
    name = None if who.proposed else who.names.get(language)
    facts = {"name": name, "gender": who.gender, "speech": who.speech, "address": who.address}
    told = _listed({**facts, "note": who.note})
    return f"{told} ({GUESS})" if told and who.proposed else told


def terms_in(items: Sequence[Item]) -> list[Term]:
    return list(dict.fromkeys(term for item in items for term in item.draft.terms))


def glossary(items: Sequence[Item]) -> str:
    return "\n".join(one_line(_entry(term)) for term in terms_in(items))


def _entry(term: Term) -> str:
    remarks = _listed(
        {
            "or": ", ".join(term.alternatives),
            "never": ", ".join(term.forbidden),
            "only when said by": ", ".join(term.speakers),
            "note": term.note,
        }
    )
    remarks = "; ".join(filter(None, (GUESS * term.proposed, remarks)))
    return f"- {term.term}{f' = {term.translation}' if term.translation else ''}{f' ({remarks})' if remarks else ''}"


def _listed(facts: Mapping[str, str | None]) -> str:
    return "; ".join(f"{name}: {fact}" for name, fact in facts.items() if fact)


def scenes(items: Sequence[Item]) -> Iterator[str]:
    def about(numbered: tuple[int, Item]) -> str:
        unit = numbered[1].unit
        if not unit.is_spoken:
            return "interface text and names"
        summary = unit.summary
        scene = f'scene "{unit.line.scene_id}"' if unit.line.scene_id else "a scene" * bool(summary)
        return f"{scene}. {summary}" if summary else scene

    for told, group in groupby(enumerate(items, 1), about):
        first, *others = (number for number, _ in group)
        if told:
            yield one_line(f"Rows {first}-{others[-1]}: {told}" if others else f"Row {first}: {told}")


def speakers(items: Sequence[Item]) -> Iterator[str]:
    rows = rows_by_label([item.unit.line.speaker for item in items])
    return (one_line(f"Speaker of {numbers}: {speaker}") for speaker, numbers in rows.items())


def neighbours(items: Sequence[Item], lines: LanguageView, earlier_lines: int, later_lines: int) -> Iterator[str]:
    """The lines around each stretch of rows. They stand apart from the rows, or small models answer them too."""
    drafts, shown = lines.drafts, {item.unit.index for item in items}
    for number, item in enumerate(items, 1):
        index = item.unit.index
        around = {"before": leading_up(drafts, index, earlier_lines), "after": following(drafts, index, later_lines)}
        for side, near in around.items() if item.unit.is_spoken else ():
            if unseen := [draft for draft in near if draft.unit.index not in shown]:
                shown.update(draft.unit.index for draft in unseen)
                yield f"Just {side} row {number}:"
                yield from map(_neighbour, unseen)


def _neighbour(draft: Draft) -> str:
    unit = draft.unit
    said = f"- {spoken(unit.line.speaker, unit.plain)}"
    return f"{said} => {one_line(unit.markup.plain(text))}" if (text := translation_to_show(draft)) else said


def translation_to_show(draft: Draft) -> str | None:
    """One that waits for review may be of words that the line no longer has."""
    return draft.text if draft.unit.has_words and not draft.notices else None


def leading_up(drafts: Sequence[Draft], index: int, most: int) -> list[Draft]:
    return of_its_scene(drafts[index].unit, drafts[max(0, index - 2 * most) : index])[-most:] if most else []


def following(drafts: Sequence[Draft], index: int, most: int) -> list[Draft]:
    return of_its_scene(drafts[index].unit, drafts[index + 1 : index + 1 + 2 * most])[:most] if most else []


def of_its_scene(unit: Unit, others: Sequence[Draft]) -> list[Draft]:
    return [
        other
        for other in others
        if other.unit.is_spoken and other.unit.line.scene_id == unit.line.scene_id and not other.unit.kept_apart
    ]

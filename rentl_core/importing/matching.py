"""Which line of the script each row of an export translates."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from rentl_core.agents.drafts import Unit
from rentl_schemas.lines import Line, TranslatedLine

_Content = Callable[[Line | TranslatedLine, str], Hashable]
# Surest first. rentl 0.1 trimmed all text, so it is compared trimmed.
_BY_CONTENT: tuple[_Content, ...] = (
    lambda line, source: (line.scene_id, line.speaker, source.strip()),
    lambda _, source: source.strip(),
)


def match_rows(rows: Sequence[TranslatedLine], occurrences: Sequence[tuple[Line, Unit]]) -> dict[int, Unit]:
    """By the row's index. A row is matched by id and source, or else by a source that leaves no doubt."""
    by_id = {line.line_id: unit for line, unit in occurrences}
    matched = {
        index: unit
        for index, row in enumerate(rows)
        if (unit := by_id.get(row.line_id))
        and (row.source_text is None or row.source_text.strip() == unit.line.text.strip())
    }
    for content in _BY_CONTENT:
        taken = set(matched.values())
        units: defaultdict[Hashable, set[Unit]] = defaultdict(set)
        for line, unit in occurrences:
            if unit not in taken:
                units[content(line, line.text)].add(unit)
        left: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            if index not in matched and row.source_text is not None:
                left[content(row, row.source_text)].append(index)
        for key, indexes in left.items():
            if len(units[key]) == 1 and len({rows[index].text for index in indexes}) == 1:
                matched.update(dict.fromkeys(indexes, units[key].pop()))
    return matched


def with_edges(row: TranslatedLine, source: str) -> str:
    """The translation, with the spaces around its source that rentl 0.1 had trimmed."""
    was_trimmed = row.source_text != source if row.source_text is not None else row.text == row.text.strip()
    if not was_trimmed:
        return row.text
    return source[: len(source) - len(source.lstrip())] + row.text.strip() + source[len(source.rstrip()) :]

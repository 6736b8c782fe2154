"""Finds the line that a row of a sheet is about, in the script as it is now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rentl_core.corrections.matching import EqualLines, holds
from rentl_core.review.cells import RowKey, content_digest, digest, gist, is_value, lost_characters
from rentl_core.review.reading import SheetRow
from rentl_schemas.lines import Line


@dataclass(frozen=True, slots=True)
class Located:
    row: SheetRow
    """Without its key, if that belongs to another row."""
    index: int | None
    """None if the line is gone or has changed, or if several fit."""
    candidates: Sequence[int] = ()
    changed_to: str | None = None


class Locator:
    def __init__(self, lines: Sequence[Line], equal: EqualLines) -> None:
        self._lines = lines
        self._by_id = {gist(lines[index].line_id): at for index, at in equal.stand_ins.items()}
        self._by_id_digest = {digest(lines[index].line_id): at for index, at in equal.stand_ins.items()}
        self._by_content = {content_digest(lines[group[0]]): group for group in equal.groups.values()}
        self._scenes = {gist(scene) for scene, _, _ in equal.groups}
        self._speakers = {gist(speaker) for _, speaker, _ in equal.groups}
        # Under its source, with and without its scene and its speaker, since a table may lack either.
        self._by_cells: dict[tuple[str, str | None, str | None], list[int]] = defaultdict(list)
        for index, at in sorted(equal.stand_ins.items(), key=lambda pair: pair[1]):
            line = lines[index]
            source, scene, speaker = gist(line.text), gist(line.scene_id or ""), gist(line.speaker or "")
            for known in ((None, None), (scene, None), (None, speaker), (scene, speaker)):
                if (group := self._by_cells[source, *known])[-1:] != [at]:
                    group.append(at)

    def locate(self, rows: Sequence[SheetRow]) -> list[Located]:
        found = [self._locate(row) for row in rows]
        # Among equal lines, a row without a key means the one next to its neighbour's.
        for step, order in ((1, range(1, len(found))), (-1, range(len(found) - 2, -1, -1))):
            for at in order:
                neighbour, here = found[at - step].index, found[at]
                if here.index is None and neighbour is not None and holds(here.candidates, neighbour + step):
                    found[at] = here if here.row.key else Located(here.row, neighbour + step)
        return found

    def _locate(self, row: SheetRow) -> Located:
        if row.key and (group := self._by_content.get(row.key.content)):
            if not self._shows_another_line(row, self._lines[group[0]]):
                return self._by_key(row, row.key, group)
            row = replace(row, key=None)
        return self._by_visible_cells(row)

    def _shows_another_line(self, row: SheetRow, line: Line) -> bool:
        """As after sorting the visible columns only."""
        shown = gist(row.source or "")
        if not shown or shown == gist(line.text) or (shown, None, None) not in self._by_cells:
            return False
        return not lost_characters(line.text, shown) and not (is_value(shown) and any(map(str.isdigit, line.text)))

    def _by_key(self, row: SheetRow, key: RowKey, group: list[int]) -> Located:
        if key.equals == len(group) and 1 <= key.number <= len(group):
            return Located(row, group[key.number - 1])
        index = self._by_id_digest.get(key.line_id)
        return Located(row, index if holds(group, index) else None, group)

    def _by_visible_cells(self, row: SheetRow) -> Located:
        index = self._by_id_digest.get(row.key.line_id) if row.key else self._by_id.get(gist(row.line_id or ""))
        named = None if index is None else self._lines[index]
        source = gist(row.source or "")
        if not source:
            return Located(row, None if row.key else index)
        if named and gist(named.text) == source:
            return Located(row, index)
        # A scene or speaker that the script lacks was renamed, or is spelled in another language.
        scene = gist(row.scene) if row.scene and gist(row.scene) in self._scenes else None
        speaker = gist(row.speaker) if row.speaker and gist(row.speaker) in self._speakers else None
        group = self._by_cells.get((source, scene, speaker), [])
        if not group:
            in_place = named is not None and scene in (None, gist(named.scene_id or ""))
            return Located(row, None, changed_to=named.text if named and in_place else None)
        return Located(row, group[0] if len(group) == 1 else None, group)

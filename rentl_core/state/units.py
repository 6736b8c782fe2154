"""The script's units. Each is made when it is asked for, and belongs to whoever asked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from rentl_core.agents.drafts import Unit
from rentl_core.indexed_script import IndexedScript
from rentl_core.markup.base import markup_for
from rentl_core.sequences import OnDemand
from rentl_schemas.lines import Line


class LinesByKey(Mapping[int, Line]):
    """The units' lines, in story order."""

    def __init__(self, script: IndexedScript, keys: Sequence[int]) -> None:
        self._script, self._keys = script, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[int]:
        return iter(self._keys)

    def __getitem__(self, key: int) -> Line:
        return self._script.line(self._indexes[key])

    def __contains__(self, key: object) -> bool:
        return key in self._indexes

    def saying(self, texts: Iterable[str]) -> Iterator[tuple[int, Line]]:
        return ((self._keys[index], self._script.line(index)) for index in self._script.saying(texts))

    @cached_property
    def _indexes(self) -> dict[int, int]:
        return {key: index for index, key in enumerate(self._keys)}


class Units(OnDemand[Unit]):
    def __init__(self, script: IndexedScript, keys: Sequence[int], markup_patterns: tuple[str, ...]) -> None:
        self.script, self.keys, self._patterns = script, keys, markup_patterns
        self.selected, self.needed = bytearray([True]) * len(keys), bytearray([True]) * len(keys)
        """By index, what a unit's fields of these names hold."""
        self.kept_apart: set[int] = set()

    def __len__(self) -> int:
        return len(self.keys)

    def _make(self, index: int) -> Unit:
        script, line = self.script, self.script.line(index)
        unit = Unit(
            index,
            self.keys[index],
            line,
            markup_for(line.markup, self._patterns),
            self.kept_apart,
            fingerprint=script.fingerprints[index],
            has_words=script.traits[index].has_words,
        )
        unit.selected, unit.needed = bool(self.selected[index]), bool(self.needed[index])
        return unit

    def marking(self, indexes: Iterable[int]) -> bytearray:
        """A column in which only these are set."""
        marks = bytearray(len(self))
        for index in indexes:
            marks[index] = True
        return marks

"""A script as commands hold it: its lines, and the few facts about each that tell where work is without its text."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import compress, count
from typing import NamedTuple, Self, TypeVar

from rentl_core.fingerprints import fingerprint
from rentl_core.markup.base import markup_for
from rentl_core.sequences import Mapped, Packed, packed_texts
from rentl_schemas.base import Record
from rentl_schemas.lines import Line, LineKind, Skipped

_Value = TypeVar("_Value")

SPOKEN = (LineKind.DIALOGUE, LineKind.CHOICE)
"""A line of these kinds takes its meaning from its scene and its neighbours."""
_SHARED = frozenset((LineKind.INTERFACE, LineKind.NAME))
_NUMBERS = ("unit_of", "place_of", "fingerprints", "text_fingerprints", "_trait_numbers")


def shared_key(line: Line) -> Hashable | None:
    """Equal for interface strings, and names, that are translated once. A note such as "verb" keeps two apart."""
    if line.kind not in _SHARED:
        return None
    content = (line.kind, line.text, line.speaker, line.note, line.max_length, line.markup, line.encoding)
    return (*content, line.only_languages, *sorted((line.existing or {}).items()))


def line_fingerprint(line: Line) -> int:
    given = line.model_copy(update=dict.fromkeys(line.inferred)) if line.inferred else line
    return fingerprint(given.text, given.speaker, given.note, given.max_length)


def has_words(plain: str) -> bool:
    return any(map(str.isalpha, plain))


def packed_lines(pages: Iterable[bytes] = ()) -> Packed[Line]:
    encode = partial(Line.__pydantic_serializer__.to_json, exclude_defaults=True)
    return Packed[Line](encode, Line.__pydantic_validator__.validate_json, pages)


class Traits(NamedTuple):
    """What many lines have in common, so that one object serves them all."""

    scene_id: str | None
    file: str | None
    route_id: str | None
    route_label: str | None
    speaker: str | None
    kind: LineKind
    markup: str
    encoding: str | None
    only_languages: tuple[str, ...] | None
    is_spoken: bool
    has_words: bool
    has_translations: bool
    """Its file holds one, for this wording or an earlier one."""


class _Header(Record):
    traits: list[Traits]
    skipped: list[Skipped]
    attention: list[str]
    warnings: list[str]


class IndexedScript:
    """A line has a *place* among `lines`. Equal interface strings are one *unit*, and a unit has an *index*."""

    def __init__(self, lines: list[Line] | Packed[Line], source: str | None = None) -> None:
        self.lines = lines
        self.source = source
        """A digest of all that the script was read from, where the format allows one."""
        self.skipped: list[Skipped] = []
        self.attention: list[str] = []
        self.warnings: list[str] = []
        self.unit_of = array("i")
        """By place. All the columns below are by index."""
        self.place_of = array("i")
        self.fingerprints = array("q")
        self.text_fingerprints = array("q")
        self.plain = packed_texts()
        """The texts without their markup."""
        self._trait_numbers = array("i")
        self._traits: dict[tuple[object, ...], int] = {}
        self._shared: dict[Hashable, int] = {}

    @classmethod
    def of(cls, lines: Sequence[Line], markup_patterns: Sequence[str]) -> Self:
        script = cls([])
        script.add(lines, markup_patterns)
        return script

    def add(self, lines: Sequence[Line], markup_patterns: Sequence[str]) -> None:
        """Only while the script is being read."""
        self.lines.extend(lines)
        patterns, plains = tuple(markup_patterns), list[str]()
        for line in lines:
            plain, index = markup_for(line.markup, patterns).plain(line.text), len(self.place_of)
            if (key := shared_key(line)) is not None:
                index = self._shared.setdefault(key, index)
            if index == len(self.place_of):
                self.place_of.append(len(self.unit_of))
                self.fingerprints.append(line_fingerprint(line))
                self.text_fingerprints.append(fingerprint(line.text))
                plains.append(plain)
            self.unit_of.append(index)
            where = (line.scene_id, line.file, line.route_id, line.route_label, line.speaker)
            shape = (line.kind, line.markup, line.encoding, line.only_languages)
            traits = (*where, *shape, line.kind in SPOKEN, has_words(plain), bool(line.existing or line.earlier))
            self._trait_numbers.append(self._traits.setdefault(traits, len(self._traits)))
        self.plain.extend(plains)

    @cached_property
    def all_traits(self) -> list[Traits]:
        """Each once."""
        return list(map(Traits._make, self._traits))

    @cached_property
    def line_traits(self) -> list[Traits]:
        """By place."""
        return list(map(self.all_traits.__getitem__, self._trait_numbers))

    @cached_property
    def traits(self) -> list[Traits]:
        return list(map(self.line_traits.__getitem__, self.place_of))

    def by_traits(self, value_of: Callable[[Traits], _Value]) -> Iterator[_Value]:
        """For each unit. It is worked out once for all that share their traits."""
        values = list(map(value_of, self.all_traits))
        return map(values.__getitem__, map(self._trait_numbers.__getitem__, self.place_of))

    def line(self, index: int) -> Line:
        return self.lines[self.place_of[index]]

    @property
    def unit_lines(self) -> Sequence[Line]:
        return self.lines if len(self.place_of) == len(self.lines) else Mapped(self.lines.__getitem__, self.place_of)

    def saying(self, texts: Iterable[str]) -> Iterable[int]:
        """The indexes of the units that have one of these texts."""
        wanted = set(map(fingerprint, texts))
        return compress(count(), map(wanted.__contains__, self.text_fingerprints)) if wanted else ()

    @cached_property
    def same_text(self) -> dict[int, list[int]]:
        """For the fingerprint of each text that several units have, their indexes."""
        return repeated(self.text_fingerprints)

    def to_parts(self) -> dict[str, bytes]:
        """For the store."""
        assert isinstance(self.lines, Packed)
        header = _Header(traits=self.all_traits, skipped=self.skipped, attention=self.attention, warnings=self.warnings)
        parts = {name: bytes(getattr(self, name)) for name in _NUMBERS} | {"header": header.model_dump_json().encode()}
        for name, packed in (("lines", self.lines), ("plain", self.plain)):
            parts |= {f"{name}/{number:09}": page for number, page in enumerate(packed.pages)}
        return parts

    @classmethod
    def from_parts(cls, parts: Mapping[str, bytes], source: str) -> Self:
        def pages(name: str) -> list[bytes]:
            return [parts[each] for each in sorted(parts) if each.startswith(f"{name}/")]

        script, header = cls(packed_lines(pages("lines")), source), _Header.model_validate_json(parts["header"])
        script.plain, script.all_traits = packed_texts(pages("plain")), header.traits
        script.skipped, script.attention, script.warnings = header.skipped, header.attention, header.warnings
        for name in _NUMBERS:
            getattr(script, name).frombytes(parts[name])
        return script


def source_digest(settings: Iterable[str], files: Iterable[tuple[str, bytes]]) -> str:
    """The layout of the parts is in it too, so that parts in another are passed over."""
    layout = (*_NUMBERS, *Traits._fields, *Line.model_fields, array("q", [1]).tobytes().hex())
    digests = [(name, hashlib.sha256(data).hexdigest()) for name, data in files]
    return hashlib.sha256(ascii([*layout, *settings, *digests]).encode()).hexdigest()


def repeated(column: Sequence[int]) -> dict[int, list[int]]:
    """For each number that stands in the column several times, its indexes."""
    wanted = {number for number, times in Counter(column).items() if times > 1}
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for index in compress(count(), map(wanted.__contains__, column)):
        groups[column[index]].append(index)
    return dict(groups)

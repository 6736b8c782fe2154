"""One XLIFF file, of version 1 or 2, as a list of segments."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.catalogues import variety
from rentl_core.formats.xliff.inline import Piece, pieces_of, spelt_like
from rentl_core.formats.xliff.tree import Element, TreeBuilder

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["']([\w.-]+)""")
_UNFINISHED = frozenset(("new", "needs-translation", "needs-l10n", "needs-adaptation", "initial"))
_NOT_FOR_TRANSLATORS = frozenset(("sourcefile", "linenumber"))


@dataclass(frozen=True, slots=True)
class Segment:
    key: str
    scene: str | None
    unit: Element
    holder: Element
    """A `trans-unit`, or in version 2 a `segment`."""
    source: Element
    target: Element | None
    pieces: list[Piece]
    translation: str | None
    """The target's text, unless it is empty or its state says that it is unfinished."""
    draft: str | None
    """The text of an unfinished target, unless it is a copy of the source."""
    note: str | None
    max_length: int | None
    has_own_limit: bool
    is_locked: bool

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class XliffFile:
    def __init__(self, file: SourceFile, encoding: str | None, language: str) -> None:
        self.name = file.name
        self.decoded = decode(file.data, file.name, encoding=encoding or _declared(file.data), language=language)
        self.root = TreeBuilder(self.decoded.text, file.name).root()
        if self.root.name != "xliff":
            message = f"This is not XLIFF: its root element is <{self.root.name}>."
            raise BadFile(file.name, message, "Check project.formats.input_format.", self.root.row)
        self.is_version_2 = (
            self.root.attributes.get("version", "").startswith("2") or "document:2" in self.root.namespace
        )
        self.language_attribute = "trgLang" if self.is_version_2 else "target-language"
        self.language_holders = [self.root] if self.is_version_2 else list(self.root.children("file"))
        self.language = self._only_language()
        self._keys: Counter[str] = Counter()
        parts = [
            (part.attributes.get("original") or part.attributes.get("id"), part) for part in self.root.children("file")
        ]
        self.parts = dict(parts)
        """The <file> elements, by the scene that each names."""
        self.segments = {
            segment.key: segment
            for scene, part in parts
            for segment in self._segments_in(part, scene, _inherited(part))
        }

    def with_text(self, text: str) -> "XliffFile":
        return XliffFile(SourceFile(self.name, self.decoded.encode(text)), self.decoded.encoding, "und")

    @property
    def size(self) -> int:
        return len(self.segments)

    @property
    def has_translations(self) -> bool:
        """Some tools fill every target with a copy of its source."""
        return any(segment.translation not in (None, segment.text) for segment in self.segments.values())

    def _only_language(self) -> str | None:
        codes = [code for holder in self.language_holders if (code := holder.attributes.get(self.language_attribute))]
        if len(set(map(variety, codes))) > 1:
            message = f"It mixes target languages: {', '.join(sorted(set(codes)))}."
            raise BadFile(self.name, message, "Export one file for each language.", code="validation_error")
        return codes[0] if codes else None

    def _segments_in(self, parent: Element, scene: str | None, given: Mapping[str, str]) -> Iterator[Segment]:
        """`given` holds the attributes that a group hands down."""
        for child in parent.children("body", "group", "trans-unit", "unit"):
            attributes = {**given, **_inherited(child)}
            if child.name == "trans-unit":
                yield self._segment(child, child, scene, attributes)
            elif child.name == "unit":
                for holder in child.children("segment"):
                    yield self._segment(child, holder, scene, attributes)
            else:
                yield from self._segments_in(child, scene, attributes)

    def _segment(self, unit: Element, holder: Element, scene: str | None, given: Mapping[str, str]) -> Segment:
        source, target = holder.child("source"), holder.child("target")
        if source is None:
            raise BadFile(self.name, f"This <{holder.name}> has no <source>.", "Add one, or remove it.", holder.row)
        # A target repeats the segment marks of seg-source, unless an earlier tool has left them out.
        if not (target and target.content) or target.child("mrk"):
            source = holder.child("seg-source") or source
        pieces = list(pieces_of(source, self.decoded.text))
        translated = list(pieces_of(target, self.decoded.text)) if target else []
        held = spelt_like(translated, pieces) if any(p.text.strip() for p in translated if not p.depth) else None
        is_finished = (holder if self.is_version_2 else target or holder).attributes.get("state") not in _UNFINISHED
        key = f"{scene or ''}:{unit.attributes.get('id', '')}"
        self._keys[key] += 1
        if self._keys[key] > 1:
            key += f":#{self._keys[key]}"
        return Segment(
            key=key,
            scene=scene,
            unit=unit,
            holder=holder,
            source=source,
            target=target,
            pieces=pieces,
            translation=held if is_finished else None,
            draft=None if is_finished or held == "".join(piece.text for piece in pieces) else held,
            note=_note(unit),
            max_length=_limit(given),
            has_own_limit=_limit(unit.attributes) is not None,
            is_locked=given.get("translate") == "no",
        )


def _declared(data: bytes) -> str | None:
    """None also where the name cannot be true of bytes in which it was legible, as with .NET's "utf-16"."""
    found = _DECLARED_ENCODING.match(data)
    try:
        name = codecs.lookup(found[1].decode()).name if found else "utf-8"
        return name if "<?xml".encode(name) == b"<?xml" and found else None
    except (LookupError, UnicodeError):
        return None


def _inherited(element: Element) -> dict[str, str]:
    return {
        name: element.attributes[name] for name in ("translate", "maxwidth", "size-unit") if name in element.attributes
    }


def _note(unit: Element) -> str | None:
    name = unit.attributes.get("resname") or unit.attributes.get("name")
    notes = [note for holder in (unit, *unit.children("notes")) for note in holder.children("note")]
    contexts = [
        context
        for group in unit.children("context-group")
        for context in group.children("context")
        if context.attributes.get("context-type") not in _NOT_FOR_TRANSLATORS
    ]
    texts = [f"Key: {name}" if name else "", *(element.text.strip() for element in (*notes, *contexts))]
    return "\n".join(filter(None, texts)) or None


def _limit(attributes: Mapping[str, str]) -> int | None:
    """The standard's default unit is the pixel, which says nothing about length."""
    width = attributes.get("maxwidth", "")
    is_number = re.fullmatch("[1-9][0-9]{0,8}", width)
    return int(width) if is_number and attributes.get("size-unit") == "char" else None

"""The glossaries and name tables of GalTransl, GalTransl++, LinguaGacha, AiNiee, VNTextPatch and CAT tools."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from lxml import etree
from pydantic import JsonValue

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import refuse_deep_json
from rentl_core.knowledge.scripts import base_language
from rentl_schemas.lines import Problem

Element = etree._Element  # pyright: ignore[reportPrivateUsage]

_NOT_A_TERM = "This is a find-and-replace rule, which a glossary cannot hold. Remove it, or write it as a plain term."
_REPLACEMENT_RULE = re.compile(r"\^\^|1\^|(?:pre|post)_(?:jp|zh|src|dst)\t|(?:mono|diag)\t.*\t")
_ARROW = re.compile(r"(.*?)->(.*?)(?:#(.*))?")
_OPTIONS = re.compile(r"(?<=[^\d\s/]) ?/ ?(?=[^\d\s/])")
_BANNED = re.compile("deprecated|superseded|forbidden|notRecommended|obsolete", re.IGNORECASE)
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


class Item(NamedTuple):
    row: int | None
    cells: dict[str, str]
    """By the file's own names."""


def read_dictionary(text: str, name: str) -> Iterator[Item | Problem]:
    """GalTransl's rows: `source<TAB>target<TAB>note`, or `source->target #note`."""
    for row, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = re.sub(" {4,}", "\t", line.strip())
        if not line or line.startswith(("//", "\\\\", "# ")):
            continue
        arrow = None if "\t" in line else _ARROW.fullmatch(line)
        source, *rest = arrow.groups("") if arrow else line.split("\t")
        if _REPLACEMENT_RULE.match(line):
            yield Problem(file=name, row=row, message=_NOT_A_TERM)
        elif not rest:
            message = "There is no translation. Put a tab between it and the term, or start a comment with //."
            yield Problem(file=name, row=row, message=message)
        else:
            yield Item(row, {"source": source, "target": _OPTIONS.sub("|", rest[0]), "note": " ".join(rest[1:])})


def read_json(text: str, name: str) -> Iterator[Item | Problem]:
    refuse_deep_json(text, name)
    repeated: list[str] = []

    def members(pairs: list[tuple[str, JsonValue]]) -> JsonValue:
        found: dict[str, JsonValue] = {}
        repeated.extend(key for key, value in pairs if found.setdefault(key, value) != value)
        return found

    try:
        document = json.loads(text, object_pairs_hook=members, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        raise BadFile(name, f"This is not valid JSON: {error.msg}.", "Mend it there.", error.lineno) from error
    for key in repeated:
        yield Problem(file=name, message=f"The key {key!r} is given twice, with different values. Keep one.")
    yield from _located(_items(document, name), text)


def read_toml(text: str, name: str) -> Iterator[Item | Problem]:
    try:
        document = cast("dict[str, JsonValue]", tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise BadFile(name, f"This is not valid TOML: {error}.", "Mend it there.") from error
    if document.pop("normalDict", None):
        yield Problem(file=name, message=f"normalDict: {_NOT_A_TERM}")
    yield from _located(_items(document, name), text)


def _items(value: JsonValue, name: str, key: str | None = None) -> Iterator[Item | Problem]:
    """Records in lists, and `source = target` pairs, at any depth."""
    if isinstance(value, dict):
        if key is None and any(field in value for field in ("src", "term", "original_name")):
            yield from _items([value], name)
            return
        for source, member in value.items():
            if isinstance(member, dict) and any(field in member for field in ("dst", "translation", "target")):
                yield Item(None, {"source": _cell(source)} | {field: _cell(cell) for field, cell in member.items()})
            else:
                yield from _items(member, name, source)
    elif isinstance(value, list) and all(record is None or isinstance(record, dict) for record in value):
        for record in value:
            if isinstance(record, dict):
                yield _record(record)
    # GalTransl++ follows a name's translation with a count.
    elif key is not None and isinstance(target := value[0] if isinstance(value, list) else value, str):
        yield Item(None, {"source": _cell(key), "target": _cell(target)})
    else:
        shapes = 'Write a list of {"src": ..., "dst": ...}, or pairs of a term and its translation.'
        yield Problem(file=name, message=f"{repr(key) if key else 'The file'} holds no glossary entry. {shapes}")


def _record(record: dict[str, JsonValue]) -> Item:
    # RPG Maker's actors keep plugin tags in `note`.
    fields = ("name", "nickname", "profile") if "classId" in record else record
    cells = {field: _cell(record.get(field)) for field in fields}
    # AiNiee's do-not-translate list calls its terms markers.
    if "markers" in cells:
        cells = {"source": cells.pop("markers"), **cells, "do_not_translate": "yes"}
    return Item(None, cells)


def _cell(value: JsonValue) -> str:
    if isinstance(value, list):
        return "|".join(map(_cell, value))
    # JSON can spell half of a surrogate pair, which no file or request can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _located(items: Iterator[Item | Problem], text: str) -> Iterator[Item | Problem]:
    """The parsers keep no positions, so each entry is looked for after the one before."""
    position, row = 0, 1
    for item in items:
        first = next(filter(None, item.cells.values()), "") if isinstance(item, Item) else ""
        if isinstance(item, Problem) or not first:
            yield item
            continue
        spellings = (first, json.dumps(first, ensure_ascii=False)[1:-1], json.dumps(first)[1:-1])
        # The window keeps the search linear where an entry is spelt in yet another way.
        found = [at for spelt in spellings if (at := text.find(spelt, position, position + 4000)) >= 0]
        if found:
            row += text.count("\n", position, min(found))
            position = min(found) + 1
        yield item._replace(row=row if found else None)


def read_xml(data: bytes, name: str, source: str, languages: Sequence[str]) -> Iterator[Item | Problem]:
    """TBX, or VNTextPatch's `names.xml`."""
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False))
    except etree.XMLSyntaxError as error:
        raise BadFile(name, f"This is not valid XML: {error.msg}.", "Mend it there.", error.lineno) from error
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise BadFile(name, f"The entity {entity.text} is not read.", "Write its text in its place.", entity.sourceline)
    if root.tag == "names":
        for pair in root.iter("n"):
            original, translation = pair.findtext("o", ""), pair.findtext("tl", "")
            # VNTextPatch lists a name that nobody has translated yet as its own translation.
            yield Item(pair.sourceline, {"source": original, "target": "" if translation == original else translation})
    elif etree.QName(root).localname in ("martif", "tbx"):
        for concept in root.iter("{*}termEntry", "{*}conceptEntry"):
            yield from _concept(concept, name, source, languages)
    else:
        raise BadFile(name, "This XML is neither TBX nor VNTextPatch's names.xml.", "Export the glossary as CSV.")


def _concept(concept: Element, name: str, source: str, languages: Sequence[str]) -> Iterator[Item | Problem]:
    notes = [note for note in concept.iter("{*}note", "{*}descrip") if note.get("type") != "Translation needed"]
    kept = concept.xpath("boolean(.//*[@type='Translation needed'][normalize-space()='No'])")
    cells = {
        "note": " ".join(filter(None, map(_text, notes))),
        "flags": "read-only" if kept else concept.get("weblate-flags", ""),
    }
    for language in languages:
        terms = _terms_in(concept, language)
        cells[f"translation:{language}"] = "|".join(_text(term) for term in terms if not _is_banned(term))
        cells[f"forbidden:{language}"] = "|".join(_text(term) for term in terms if _is_banned(term))
    if not (sources := _terms_in(concept, source)):
        message = f"The entry has no term in {source}, the source language. Add one, or remove the entry."
        yield Problem(file=name, row=concept.sourceline, message=message)
    for term in sources:
        yield Item(term.sourceline, {"source": _text(term)} | cells)


def _terms_in(concept: Element, language: str) -> list[Element]:
    """Those of the same tag, or else of another region of the language."""
    sets = [(part.get(_XML_LANG, "").replace("_", "-"), part) for part in concept.iter("{*}langSet", "{*}langSec")]
    exact = [part for tag, part in sets if tag.lower() == language.lower()]
    related = [part for tag, part in sets if base_language(tag) == base_language(language)]
    return [term for part in exact or related[:1] for term in part.iter("{*}term")]


def _is_banned(term: Element) -> bool:
    return any(_BANNED.search(_text(note)) for note in term.itersiblings("{*}termNote"))


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()

"""The `[{"name": ..., "message": ...}]` files of VNTextPatch, GalTransl and SExtractor."""

import re
from pathlib import Path

from rentl_core.formats.extractor_files import find_json
from rentl_core.formats.json_spans import Node
from rentl_core.formats.walking import Document, Walk, WalkingFormat

_NEWLINE = re.compile(r"\r\n?|\n")
_SHAPE = '{"name": "Aoi", "message": "Hello."}'


class NameMessageFormat(WalkingFormat):
    name = "name_message"
    suffixes = (".json",)

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        # RPG Maker's databases start with null, and so never fit.
        found = find_json(game, lambda root: isinstance(root.at(0).peek("message"), str))
        # More scripts will be extracted beside the first.
        alone = found and found != game and found.is_file() and len(list(found.parent.glob("*.json"))) == 1
        return found.parent if found and alone else found

    def visit(self, walk: Walk) -> None:
        for document in walk.documents:
            if (root := document.json()) is None:
                continue
            if not root.is_array:
                document.complain(root.start, f"The file is not a list of entries like {_SHAPE}. Check input_format.")
            for number, entry in enumerate(root.items(), 1):
                _visit_entry(document, number, entry)


def _visit_entry(document: Document, number: int, entry: Node) -> None:
    members = dict(entry.members())
    message = members.get("message")
    if message is None or not isinstance(message.value, str | None):
        document.complain(entry.start, f'Entry {number} has no "message" in quotes. Write it like {_SHAPE}.')
        return
    fields = [members[key] for key in ("name", "names") if key in members]
    names = [name for field in fields for name in field.items() or [field] if name.text.strip()]
    for name in names:
        if any(map(str.isalpha, name.text)):
            document.replace_string(name, document.offer_speaker(name.start, name.text))
    if not message.text.strip():
        return
    translation = document.offer(
        message.start,
        f"{document.name}:{number}",
        message.text,
        scene_id=document.name[: -len(".json")] if document.name.endswith(".json") else document.name,
        speaker=" & ".join(name.text for name in names) or None,
    )
    if translation is not None and translation != message.text:
        document.replace_string(message, _with_breaks_of(message.text, translation))


def _with_breaks_of(source: str, translation: str) -> str:
    """The tool that puts text back knows one kind of line break: the one that it wrote."""
    written = _NEWLINE.search(source) or re.search(r"(?:\\r)?\\n(?![\[<])", source)
    return _NEWLINE.sub(lambda _: written[0], translation) if written else translation

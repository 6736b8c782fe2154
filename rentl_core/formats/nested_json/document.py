"""One file of messages."""

from typing import cast

from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.catalogues import variety
from rentl_core.formats.json_spans import parse
from rentl_core.formats.nested_json.editing import Editor
from rentl_core.formats.nested_json.messages import Tree, at


class JsonFile:
    def __init__(self, file: SourceFile, encoding: str | None, language: str) -> None:
        self.name = file.name
        self.decoded = decode(file.data, file.name, encoding=encoding, language=language)
        self.root = parse(self.decoded.text, file.name)
        if not (self.root.is_object or self.root.is_array):
            raise BadFile(file.name, 'The file is not like {"key": "text"}.', "Check project.formats.input_format.", 1)
        tree = cast(Tree, self.root.value) if self.root.is_object else {}
        are_codes = all(len(key.replace("_", "-").partition("-")[0]) == 2 and variety(key) for key in tree)
        is_by_language = are_codes and all(isinstance(branch, dict) for branch in tree.values())
        self.sections = {variety(key): key for key in tree} if is_by_language else {}
        """Where the top level names languages, as in `{"en": {…}}`, each one's key."""
        are_messages = all(isinstance(at(entry, ("message",)), str) for entry in tree.values())
        self.is_described = are_messages and file.name.rpartition("/")[2] == "messages.json"

    def section(self, language: str) -> str | None:
        return self.sections.get(variety(language))

    def tree(self, language: str) -> object:
        key = self.section(language)
        return self.root.value if key is None else at(self.root.value, (key,))

    def written(self, value: object, output_encoding: str | None) -> bytes:
        editor = Editor(self.root, self.decoded.narrow_encoding(output_encoding))
        return self.decoded.encode(editor.text_with(value), output_encoding)

"""Reads and translates a few files of an engine's format, given as text."""

from rentl_core.formats.base import SourceFile
from rentl_schemas.config.project import FormatsConfig


class Game:
    def __init__(self, format_class, files, *, source="ja", targets=("en",), saved_as="utf-8", **settings):
        name = format_class.name
        config = FormatsConfig.model_validate({"input_format": name, "output_format": name} | settings)
        self.format = format_class(config, source, targets)
        self.files = [SourceFile(name, text.encode(saved_as)) for name, text in files.items()]
        self.script = self.format.read(self.files)
        self.lines = self.script.lines
        self.texts = [line.text for line in self.lines]
        self.skipped = [skipped.text for skipped in self.script.skipped]

    def write(self, by_source, language="en"):
        assert set(by_source) <= set(self.texts), self.texts
        translations = {line.line_id: by_source[line.text] for line in self.lines if line.text in by_source}
        return self.format.write(self.files, language, translations)

    def translate(self, by_source, language="en"):
        """Each file's new text, by name."""
        written = self.write(by_source, language)
        assert written.problems == []
        return {file.name: file.data.decode() for file in written.files}

"""Reads and translates a few files of an engine's format, given as text or bytes."""

from rentl_core.formats.base import Release, SourceFile
from rentl_schemas.config.project import FormatsConfig


class Game:
    def __init__(self, format_class, files, *, source="ja", targets=("en",), saved_as="utf-8", **settings):
        name = format_class.name
        config = FormatsConfig.model_validate({"input_format": name, "output_format": name} | settings)
        self.format = format_class(config, source, targets)
        self.files = self.input_files(
            [SourceFile(name, text.encode(saved_as) if isinstance(text, str) else text) for name, text in files.items()]
        )
        self.script = self.format.read(self.files)
        self.lines = self.script.lines
        self.texts = [line.text for line in self.lines]
        self.skipped = [skipped.text for skipped in self.script.skipped]

    def input_files(self, files):
        return files

    def write(self, by_source, language="en"):
        assert set(by_source) <= set(self.texts), self.texts
        translations = {line.line_id: by_source[line.text] for line in self.lines if line.text in by_source}
        return self.format.write(self.files, language, translations)

    def translate(self, by_source, language="en"):
        """Each file's new text, by name."""
        written = self.write(by_source, language)
        assert written.problems == []
        return {file.name: file.data.decode() for file in written.files}


class GameOnDisk(Game):
    """For what a format reads beside its input, and for patches. `files` are named from `folder`."""

    def __init__(self, folder, format_class, files, *, input_path=".", **settings):
        self.folder, self.input_path = folder, (folder / input_path).resolve()
        super().__init__(format_class, files, **settings)

    def input_files(self, files):
        for file in files:
            (self.folder / file.name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / file.name).write_bytes(file.data)
        self.format.look_around(self.input_path, self.folder)
        found = []
        for path in sorted(path for path in self.input_path.rglob("*") if path.is_file()):
            if self.format.claims(name := path.relative_to(self.input_path).as_posix()):
                is_archive = name.lower().endswith(self.format.archives)
                found += self.format.unpack(name, path) if is_archive else [SourceFile(name, path.read_bytes())]
        return found

    def release(self, by_source, language="en", font=None):
        return Release(self.input_path, language, self.files, self.write(by_source, language).files, font)

    def patch(self, by_source, language="en", font=None):
        """Each file's bytes, by name."""
        return {file.name: file.data for file in self.format.patch(self.release(by_source, language, font)).files}

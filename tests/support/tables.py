from rentl_core.formats.base import FORMATS, SourceFile
from rentl_schemas.config.project import FormatsConfig


class OneFile:
    """A format and the one file that it reads."""

    def __init__(self, name, content, source="ja", targets=("en",), **settings):
        config = FormatsConfig(**{"input_format": name, "output_format": name} | settings)
        self.format = FORMATS.load(name)(config, source, targets)
        self.files = [SourceFile(f"script.{name}", content.encode() if isinstance(content, str) else content)]
        self.script = self.format.read(self.files)

    def values(self, *fields):
        assert self.script.problems == []
        rows = [tuple(getattr(line, field) for field in fields) for line in self.script.lines]
        return rows if len(fields) > 1 else [row[0] for row in rows]

    def write(self, translations, language="en"):
        return self.format.write(self.files, language, translations)

    def written_text(self, translations, language="en"):
        return self.write(translations, language).files[0].data.decode()

"""What every format promises. A format's tests subclass `FormatContract`, and a fault found in one becomes a case here.

class TestKeyedText(FormatContract):
    format_class = KeyedText
    samples = {"intro.txt": "greet\\tおはよう\\n"}
"""

import codecs
import html
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.markup.base import BrokenMarkup, markup_for
from rentl_schemas.config.project import FormatsConfig

HOSTILE = [
    'say "so", and \'so',
    '"',
    "back\\ slash\\",
    "100% off",
    "a [ b ] c [",
    "a { b } c {",
    "a < b & c ]]>",
    "one\ntwo",
    "one\n; two\n@ three\n* four\n# five",
    "tab\tand, semi;colon",
    "; a",
    "=1+1",
    "@ a",
    "# a",
    "* a",
    "é ß 🙂",
]
_BOMS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16": codecs.BOM_UTF16}
_SYNTAX = st.sampled_from([*"\"'\\[]{}<>,;:=@#*%&\t\r\n 0", "null", "[]", "{}", '""', "\\ud800", "あ"])
_SIGNS = [
    *"[]{}%\\<>&|#$' ",
    "[[",
    "{{",
    "}}",
    "%%",
    "\\\\",
    "{}",
    "%s",
    "[b]",
    "[/b]",
    "{0}",
    "[a b]",
    "\\n",
    "\\t",
    "go",
]
_FEW_EXAMPLES = settings(max_examples=25)
_LINES_OF_SIGNS = st.lists(st.sampled_from(_SIGNS), min_size=1, max_size=8).map("".join)


class FormatContract:
    format_class = None
    samples = {}
    """File name to content: text with LF line ends, or bytes. Nothing in them is translated into `language` yet."""
    settings = {}
    """Keys of `[project.formats]`."""
    source_language = "ja"
    language = "de"
    encodings = ("utf-8", "utf-8-sig", "utf-16", "cp932")
    """Those that the text samples are also saved in. Leave out any that the engine or the samples rule out."""
    has_place_for_translations = False
    """True where a translation goes beside its source, and reading the export gives it as `Line.existing`."""
    may_lose = ()
    """Words of the samples, outside their lines' text, that writing may remove, such as a `fuzzy` flag."""

    # Hooks

    def make_format(self, **settings):
        name = self.format_class.name
        config = FormatsConfig.model_validate({"input_format": name, "output_format": name} | self.settings | settings)
        return self.format_class(config, self.source_language, [self.language])

    def files(self, encoding="utf-8", newline="\n"):
        return [
            SourceFile(name, content if isinstance(content, bytes) else self.saved(content, encoding, newline))
            for name, content in self.samples.items()
        ]

    def saved(self, text, encoding, newline):
        """Override where a file names its own encoding."""
        return text.replace("\n", newline).encode(encoding)

    def read_back(self, lines, written):
        """The text that the game would use for each of the source's `lines`, by id."""
        return {
            line.line_id: (again.existing or {}).get(self.language, again.text)
            for line, again in zip(lines, self.lines(written), strict=True)
        }

    def visible(self, line, text):
        """What must survive. A format may wrap lines again, or use a full-width stand-in for a character."""
        return "".join(unicodedata.normalize("NFKC", markup_for(line.markup).plain(text)).split())

    def identity(self, line):
        """What a line keeps when it is translated."""
        return line.file, line.scene_id, line.kind, line.route_id

    def words(self, file):
        return re.findall(r"\w+", decode(file.data, file.name, language=self.source_language).text)

    # Tools

    def lines(self, files):
        script = self.make_format().read(files)
        assert script.problems == []
        return [line for line in script.lines if self.language in (line.only_languages or [self.language])]

    def translated(self, lines, addition):
        """What a model that puts `addition` around each line would have got past `restore`."""
        translations = {}
        for line in lines:
            markup = markup_for(line.markup)
            if markup.has_words(line.text):
                masked = markup.mask(line.text)
                try:
                    translations[line.line_id] = markup.restore(f"{addition} {masked.text} {addition}", masked)
                except BrokenMarkup:
                    continue
        return translations

    def write(self, files, translations, **settings):
        written = self.make_format(**settings).write(files, self.language, translations)
        assert written.problems == []
        return written.files

    def assert_reads_back(self, files, addition):
        lines = self.lines(files)
        translations = self.translated(lines, addition)
        written = self.write(files, translations)
        found = self.read_back(lines, written)
        for line in lines:
            expected = translations.get(line.line_id, line.text)
            assert self.visible(line, found[line.line_id]) == self.visible(line, expected)
        return translations, written

    def forms(self):
        return [(encoding, newline) for encoding in self.encodings for newline in ("\n", "\r\n")]

    # Promises

    def test_with_nothing_translated_the_export_is_the_input_byte_for_byte(self):
        for form in self.forms():
            files = self.files(*form)
            assert [file.data for file in self.write(files, {})] == [file.data for file in files], form

    def test_ids_are_unique_and_the_same_on_every_reading(self):
        ids = [line.line_id for line in self.lines(self.files())]
        assert ids
        assert len(set(ids)) == len(ids)
        assert ids == [line.line_id for line in self.lines(self.files())]

    def test_lines_name_their_file(self):
        assert {line.file for line in self.lines(self.files())} <= set(self.samples)

    def test_encoding_and_line_ends_do_not_change_what_is_read(self):
        def said(files):
            return [(line.line_id, line.speaker, line.text.replace("\r\n", "\n")) for line in self.lines(files)]

        for form in self.forms():
            assert said(self.files(*form)) == said(self.files()), form

    def test_only_text_changes(self):
        files = self.files()
        lines = self.lines(files)
        translations, written = self.assert_reads_back(files, "Zzz")
        assert translations
        assert list(map(self.identity, self.lines(written))) == list(map(self.identity, lines))
        said = " ".join(line.text for line in lines)
        for before, after in zip(files, written, strict=True):
            remaining = iter(self.words(after))
            # An escape such as \n puts a letter before the next word.
            kept = [word for word in self.words(before) if word[1:] not in said and word not in self.may_lose]
            assert [word for word in kept if word not in remaining] == []

    def test_one_translation_leaves_the_other_lines_alone(self):
        files = self.files()
        lines = self.lines(files)
        line_id, text = list(self.translated(lines, "Zzz").items())[-1]
        found = self.read_back(lines, self.write(files, {line_id: text, "no such line": "x"}))
        assert [line.line_id for line in lines if "Zzz" in found[line.line_id]] == [line_id]

    @pytest.mark.parametrize("hostile", HOSTILE)
    def test_whatever_a_model_says_stays_text(self, hostile):
        translations, _ = self.assert_reads_back(self.files(), hostile)
        assert translations

    @given(st.lists(_SYNTAX, min_size=1, max_size=8).map("".join))
    def test_any_mix_of_syntax_is_refused_or_stays_text(self, addition):
        self.assert_reads_back(self.files(), addition)

    def test_what_a_model_returns_unchanged_is_exported_unchanged(self):
        self.assert_keeps_what_is_returned(self.files())

    @_FEW_EXAMPLES
    @given(_LINES_OF_SIGNS)
    def test_signs_that_a_model_returns_unchanged_are_exported_unchanged(self, signs):
        """The signs go into the file itself. Where that damages it, they are tried with its syntax escaped."""
        longest_first = sorted(self.lines(self.files()), key=lambda line: -len(line.text))
        line = next((line for line in longest_first if self.plant(line, signs)), None)
        if line is None:
            pytest.skip("The samples are binary.")
        for spelt in dict.fromkeys((signs, signs.replace("\\", "\\\\"), html.escape(signs, quote=False))):
            files = self.plant(line, spelt)
            with suppress(BadFile):
                if not self.make_format().read(files).problems:
                    self.assert_keeps_what_is_returned(files)

    def plant(self, line, signs):
        """The samples with `signs` inside a word of this line, or None if no file spells the word out."""
        word = max(re.findall(r"[^\W\d_]+", markup_for(line.markup).plain(line.text)), key=len, default="").encode()
        text_files = {name for name, content in self.samples.items() if isinstance(content, str)}
        if len(word.decode()) < 3 or not any(word in file.data for file in self.files() if file.name in text_files):
            return None
        planted = (word.decode()[:2] + signs + word.decode()[2:]).encode()
        return [SourceFile(f.name, f.data.replace(word, planted)) if f.name in text_files else f for f in self.files()]

    def assert_keeps_what_is_returned(self, files):
        """The model adds one word, since an answer that equals its question is not put together again."""
        lines = self.lines(files)
        translations = {}
        for line in lines:
            markup = markup_for(line.markup)
            if markup.has_words(line.text):
                masked = markup.mask(line.text)
                translations[line.line_id] = markup.restore(f"Zzz {masked.text}", masked)
                assert translations[line.line_id].replace("Zzz ", "", 1) == masked.source
        found = self.read_back(lines, self.write(files, translations))
        for line in lines:
            assert self.visible(line, found[line.line_id].replace("Zzz", "")) == self.visible(line, line.text)

    def test_encoding_bom_and_line_ends_are_kept(self):
        for encoding, newline in self.forms():
            _, written = self.assert_reads_back(self.files(encoding, newline), "Zzz")
            for file, sample in zip(written, self.samples.values(), strict=True):
                if isinstance(sample, str):
                    text = file.data.decode(encoding)
                    assert file.data.startswith(_BOMS.get(encoding, b""))
                    assert "\ufeff" not in text
                    assert set(re.findall(r"\r\n?|\n", text)) <= {newline}, (encoding, newline)

    def test_a_character_that_the_encoding_lacks_is_reported_and_another_encoding_takes_it(self):
        if "cp932" not in self.encodings:
            pytest.skip("The format is always Unicode.")
        files = self.files("cp932")
        lines = self.lines(files)
        translations = self.translated(lines, "Größe")
        written = self.make_format().write(files, self.language, translations)
        found = self.read_back(lines, written.files)
        for line in lines:
            # A format with escapes for all of Unicode has nothing to report.
            if line.line_id in translations and "Größe" not in found[line.line_id]:
                assert line.encoding == "cp932"
                assert found[line.line_id] == line.text
                assert any("output_encoding" in problem.message for problem in written.problems)
        found = self.read_back(lines, self.write(files, translations, output_encoding="utf-8"))
        assert all("Größe" in found[line_id] for line_id in translations)

    def test_translations_already_in_the_file_are_kept(self):
        if not self.has_place_for_translations:
            pytest.skip("A translation replaces its source.")
        lines = self.lines(self.files())
        translations, written = self.assert_reads_back(self.files(), "Zzz")
        for line, again in zip(lines, self.lines(written), strict=True):
            assert again.text == line.text
            if line.line_id in translations:
                assert "Zzz" in again.existing[self.language]
        assert [file.data for file in self.write(written, {})] == [file.data for file in written]

    @given(st.data())
    def test_a_damaged_file_is_reported_or_read_and_never_crashes(self, data):
        files = self.files()
        index = data.draw(st.integers(0, len(files) - 1))
        content = files[index].data
        start = data.draw(st.integers(0, len(content)))
        lost = data.draw(st.sampled_from([0, 1, 3, 20, len(content)]))
        junk = data.draw(st.binary(max_size=8) | st.lists(_SYNTAX, max_size=4).map(lambda s: "".join(s).encode()))
        files[index] = SourceFile(files[index].name, content[:start] + junk + content[start + lost :])
        self.assert_survives(files)

    @pytest.mark.parametrize(
        "content",
        [b"", b"\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04junk", b"[" * 5000, b"<a>" * 5000, b"null", b"\xff"],
        ids=["empty", "blank", "picture", "zip", "deep-json", "deep-xml", "null", "one-byte"],
    )
    def test_a_file_of_another_kind_never_crashes(self, content):
        self.assert_survives([SourceFile(name, content) for name in self.samples])

    def assert_survives(self, files):
        try:
            script = self.make_format().read(files)
        except BadFile:
            return
        assert all(problem.file and problem.message for problem in script.problems)
        if not script.problems:
            written = self.make_format().write(files, self.language, {})
            assert [file.data for file in written.files] == [file.data for file in files]
            self.make_format().write(files, self.language, self.translated(script.lines, "Zzz"))

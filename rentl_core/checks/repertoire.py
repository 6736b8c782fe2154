"""Characters that the game cannot store or draw."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, cast

from pydantic import AfterValidator, Field, JsonValue, StringConstraints

from rentl_core.checks.base import Check, CheckParameters, Subject
from rentl_core.errors import ConfigError, some_of
from rentl_core.files.decoding import can_encode
from rentl_core.files.errors import BadFile
from rentl_core.files.fonts import glyphs_in
from rentl_core.files.limits import read_bytes
from rentl_core.project import Project
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.primitives import Text

# Stand-ins, best first. None is a bracket or a sign that an engine reads as markup, and no letter is ever changed.
_LOOK_ALIKES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys("‘’‚ʼ", ("'",)),
    **dict.fromkeys("“”„", ('"',)),
    **dict.fromkeys("‐‑‒−", ("-",)),
    "–": ("-",),
    "—": ("―", "--"),
    "―": ("—", "--"),
    "…": ("...",),
    "〜": ("～", "~"),
    "～": ("〜", "~"),
    "\u202f": ("\u00a0", " "),
    **dict.fromkeys("\u00a0\u2009", (" ",)),
    **dict.fromkeys("\u00ad\u200b\ufeff", ("",)),
    **{wide: (unicodedata.normalize("NFKC", wide),) for wide in "！？，．"},
}
_CODE_POINTS = re.compile(r"U\+([0-9A-F]{1,6})(?:\s*-\s*U\+([0-9A-F]{1,6}))?", re.IGNORECASE)
_COMMON_PUNCTUATION = " \n\t.,:;!?\"'()-/"

Span = tuple[int, int]


class RepertoireCheck(Check):
    """A check that knows which characters are missing. It mends punctuation that has a look-alike."""

    category = Category.FORMATTING
    severity = Severity.MAJOR

    @abstractmethod
    def lacking(self, text: str, subject: Subject) -> list[tuple[int, str]]:
        """The position and character of each that is missing."""

    def report(self, lacking: list[tuple[int, str]], cause: str, suggestion: str) -> Finding:
        names = [f"{character} ({_code_point(character)})" for character in dict.fromkeys(c for _, c in lacking)]
        listed: JsonValue = [{"position": at, "char": char, "codepoint": _code_point(char)} for at, char in lacking]
        metadata: dict[str, JsonValue] = {"unsupported_count": len(lacking), "unsupported_chars": listed}
        return self.finding(f"{cause}: {some_of(names)}.", suggestion, metadata=metadata)

    def mend(self, subject: Subject) -> str:
        target = subject.target
        for character in sorted({character for _, character in self.lacking(target, subject)}):
            usable = (other for other in _LOOK_ALIKES.get(character, ()) if not self.lacking(other, subject))
            target = target.replace(character, next(usable, character))
        return target


class EncodingCheck(RepertoireCheck):
    """A character cannot be written in the encoding of the game's file, such as é in Shift JIS."""

    id = "encoding"
    severity = Severity.CRITICAL

    def lacking(self, text: str, subject: Subject) -> list[tuple[int, str]]:
        encoding = subject.line.encoding
        if not encoding or can_encode(text, encoding):
            return []
        return [(at, character) for at, character in enumerate(text) if not can_encode(character, encoding)]

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if lacking := self.lacking(subject.target, subject):
            yield self.report(
                lacking,
                f"The file's encoding, {subject.line.encoding}, lacks these characters "
                "(if the game reads another, set project.formats.output_encoding)",
                "Write the line without them.",
            )


def _spans_of(entry: str) -> list[Span]:
    if not entry.strip().upper().startswith("U+"):
        return [(ord(character), ord(character)) for character in entry]
    if match := _CODE_POINTS.fullmatch(entry.strip()):
        first, last = int(match[1], 16), int(match[2] or match[1], 16)
        if first <= last <= 0x10FFFF:
            return [(first, last)]
    raise ValueError(f"{entry!r} is not a range; write one like 'U+0020-U+007E', lowest first")


def _valid_range(entry: str) -> str:
    _spans_of(entry)
    return entry


class UnsupportedCharacters(RepertoireCheck):
    """The player would see a character outside `allowed_ranges`."""

    id = "unsupported_characters"

    class Parameters(CheckParameters):
        allowed_ranges: list[
            Annotated[str, StringConstraints(min_length=1, strip_whitespace=False), AfterValidator(_valid_range)]
        ] = Field(min_length=1)
        """Ranges such as `U+0020-U+007E`, code points such as `U+00E9`, or the characters themselves."""
        allow_common_punctuation: bool = True
        """Also allows space, newline, tab and `.,:;!?"'()-/`."""

    parameters: Parameters

    @cached_property
    def _outside(self) -> re.Pattern[str]:
        common = [_COMMON_PUNCTUATION] if self.parameters.allow_common_punctuation else []
        return _none_of(span for entry in (*self.parameters.allowed_ranges, *common) for span in _spans_of(entry))

    def lacking(self, text: str, subject: Subject) -> list[tuple[int, str]]:
        return [(match.start(), match[0]) for match in self._outside.finditer(text)]

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if lacking := self.lacking(subject.plain_target, subject):
            yield self.report(lacking, "These characters are not allowed", "Write the line without them.")


class FontCoverage(RepertoireCheck):
    """The game's font has no glyph for a character, so the player would see an empty box."""

    id = "font_coverage"

    class Parameters(CheckParameters):
        path: Text
        """A TrueType, OpenType or WOFF file in the workspace. `{language}` stands for each target's code."""
        fallbacks: list[Text] = []
        """Further fonts that the engine turns to."""

    parameters: Parameters

    def prepare(self, project: Project) -> JsonValue:
        paths = [self.parameters.path, *self.parameters.fallbacks]
        return {
            language: _as_spans({point for path in paths for point in _glyphs(project, path, language)})
            for language in sorted(self.parameters.languages or project.config.target_languages)
        }

    @cached_property
    def _outside(self) -> dict[str, re.Pattern[str]]:
        covered = cast("dict[str, list[Span]]", self.prepared)
        # Control characters and joiners are never drawn.
        undrawn = [(0, 0x1F), (0x200C, 0x200F), (0xFE00, 0xFE0F)]
        return {language: _none_of([*spans, *undrawn]) for language, spans in covered.items()}

    def lacking(self, text: str, subject: Subject) -> list[tuple[int, str]]:
        return [(match.start(), match[0]) for match in self._outside[subject.target_language].finditer(text)]

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if lacking := self.lacking(subject.plain_target, subject):
            yield self.report(lacking, "The game's font lacks these characters", "Write the line without them.")


def _glyphs(project: Project, path: str, language: str) -> Iterable[int]:
    name = path.replace("{language}", language)
    file = project.resolve(name, "checks.font_coverage")
    if not file.is_file():
        raise ConfigError(f"checks.font_coverage names {name}, which is not a file.", "Copy the game's font there.")
    data = read_bytes(file)
    try:
        return glyphs_in(data, name)
    except BadFile as error:
        raise ConfigError(error.info.message, error.info.next_action) from error


def _as_spans(points: set[int]) -> JsonValue:
    firsts = sorted(point for point in points if point - 1 not in points)
    lasts = sorted(point for point in points if point + 1 not in points)
    return [[first, last] for first, last in zip(firsts, lasts, strict=True)]


def _none_of(spans: Iterable[Span]) -> re.Pattern[str]:
    return re.compile("[^" + "".join(rf"\U{first:08x}-\U{last:08x}" for first, last in spans) + "]")


def _code_point(character: str) -> str:
    return f"U+{ord(character):04X}"

"""`[project]`: where the script is, what it is, and which languages it goes between."""

import codecs
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from rentl_schemas.base import Settings
from rentl_schemas.primitives import Language, Text


def _known_encoding(name: str) -> str:
    try:
        codecs.lookup(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding; write one like 'utf-8', 'cp932' or 'cp1252'") from None
    return name


def _valid_pattern(pattern: str) -> str:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    if compiled.match(""):
        raise ValueError(f"{pattern!r} also matches empty text")
    return pattern


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class SchemaVersion(Settings):
    major: int = Field(ge=0)
    minor: int = Field(ge=0)
    patch: int = Field(ge=0)


class PathsConfig(Settings):
    workspace_dir: Text = "."
    """The project's folder, from the folder of this file. All other paths start here and must stay inside."""
    input_path: Text
    """The script: a file, or a folder for engine formats."""
    output_dir: Text = "out"
    """Where exports go."""
    logs_dir: Text = "logs"
    """Where logs, progress events and reports go."""


class FormatsConfig(Settings):
    input_format: Text
    """The name of the script's format, such as `csv`, `renpy` or `rpgmaker`."""
    output_format: Text
    """The input format again, or a table: `jsonl`, `csv`, `txt` or `xlsx`."""
    encoding: Encoding | None = None
    """The script's encoding, where it cannot be recognised."""
    output_encoding: Encoding | None = None
    """Write this encoding instead of the script's own."""
    delimiter: Literal["comma", "semicolon", "tab"] | None = None
    """What separates a table's cells, where it cannot be recognised."""
    columns: dict[str, str] = {}
    """A table's column for each of rentl's fields, such as `{ text = "Japanese", speaker = "Who" }`."""
    sheet: Text | None = None
    """The worksheet to read."""
    speaker_names: Literal["translate", "keep"] = "translate"
    """Keep names where the engine picks voices or colours by them."""
    markup_patterns: list[Pattern] = []
    """Regular expressions for the game's own tags, protected like the engine's."""
    options: dict[str, JsonValue] = {}
    """Settings of the input format; the page on formats lists them."""


class LanguagesConfig(Settings):
    source_language: Language
    """The script's language, as a BCP 47 code."""
    target_languages: list[Language] = Field(min_length=1)
    """The languages to translate into."""

    @model_validator(mode="after")
    def _all_differ(self) -> Self:
        codes = [code.casefold() for code in (self.source_language, *self.target_languages)]
        if len(set(codes)) < len(codes):
            raise ValueError("target_languages must differ from each other and from source_language")
        return self


class RouteConfig(Settings):
    name: Text
    """The route's name."""
    files: list[Text] = []
    """Patterns such as `aoi/*.ks`. Lines of a matching file that have no route get this one."""
    scenes: list[Text] = []
    """Patterns such as `aoi_*`, matched against scene ids."""

    @model_validator(mode="after")
    def _matches_something(self) -> Self:
        if not self.files and not self.scenes:
            raise ValueError("give the route `files` or `scenes`")
        return self


class ProjectConfig(Settings):
    schema_version: SchemaVersion
    """The version of this file's layout."""
    project_name: Text
    """Names the project's runs and deployments. Games that share a Prefect server need different names."""
    game_name: Text | None = None
    """The title that models are told; by default the project's name."""
    paths: PathsConfig
    """Where the script, exports and logs are."""
    formats: FormatsConfig
    """How the script is read and written."""
    languages: LanguagesConfig
    """The source and the targets."""
    routes: list[RouteConfig] = []
    """Routes for a script that names none."""


class KnowledgeConfig(Settings):
    synopsis: Text | None = None
    """A text file that tells the story in a few paragraphs."""
    style_guide: Text | None = None
    """A text file. `{language}` in this and the following paths stands for each target's code."""
    characters: Text | None = None
    """A table of names, genders and manners of speech."""
    glossary: Text | None = None
    """A table of terms, or another tool's glossary."""
    proposals: Text = "knowledge/proposals.csv"
    """Where `glossary_curator` adds what it proposes. Your own entries win over these."""
    corrections: Text = "knowledge/corrections.{language}.toml"
    """People's translations, which win over any model's."""

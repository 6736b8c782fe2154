"""`[project.formats.options]` for Ren'Py."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator

from rentl_schemas.base import Settings
from rentl_schemas.primitives import Language, Text

SETTING = "project.formats.options"


class RenpyOptions(Settings):
    engine: Text | Annotated[list[Text], Field(min_length=1)] | None = None
    """Ren'Py's program, or a command as a list. It plays a copy of the game with each patch."""
    engine_refreshes: bool = True
    """Whether the engine also brings the translation files in the game up to date, before each run."""
    engine_timeout_s: float = Field(default=300, gt=0)
    """How long the engine may take for one language."""
    engine_play_s: float = Field(default=60, ge=0)
    """How long the engine may play the game with each patch. With 0, it only loads it."""
    languages: dict[Language, Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]] = {}
    """The game's identifier for a target, such as `{ de = "deutsch" }`."""
    keep_existing: bool = True
    """Whether the game's own translations into a target count as people's work."""
    exclude_files: list[Text] = []
    """Patterns such as `debug/*`, for scripts and archives whose text is left as it is."""
    exclude_scenes: list[Text] = []
    """Patterns such as `test_*`, for labels whose text is left as it is."""
    developer_strings: bool = False
    """Whether to translate the engine's own tools too, such as its director and its error screens."""
    unmarked_text: Literal["none", "screens", "all"] | None = None
    """Which strings without `_()` are translated. Unset: those of screens, if the game has no translation files."""

    @field_validator("languages")
    @classmethod
    def _name_one_folder_each(cls, languages: dict[str, str]) -> dict[str, str]:
        if len({"None", *languages.values()}) <= len(languages):
            raise ValueError("give each language its own identifier, other than None")
        return languages

    @property
    def command(self) -> list[str] | None:
        return [self.engine] if isinstance(self.engine, str) else self.engine

    @property
    def refreshes(self) -> bool:
        return bool(self.engine) and self.engine_refreshes

    def excludes_file(self, name: str) -> bool:
        """A pattern may start at `game` or inside it, and name a script by its source or its compiled file."""
        inner = name.removeprefix("game/")
        inner = inner[:-1] if inner.endswith(".rpyc") else inner
        spellings = (inner, f"{inner}c", f"game/{inner}", f"game/{inner}c")
        return any(fnmatchcase(each, pattern) for pattern in self.exclude_files for each in spellings)

    def excludes_scene(self, scene: str | None) -> bool:
        return scene is not None and any(fnmatchcase(scene, each.replace(".", "_")) for each in self.exclude_scenes)

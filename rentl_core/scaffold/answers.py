"""What `rentl init` asks for, and what counts as an answer."""

import re
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.formats.base import FORMATS
from rentl_core.llm.pricing import is_private
from rentl_schemas.base import Record
from rentl_schemas.config.endpoints import api_url
from rentl_schemas.primitives import Language

KEY_VARIABLE = "RENTL_LOCAL_API_KEY"

_ENGINE_FOLDERS = ("game", "www", "data", "scenario")
# Common slips. `kr` would even pass, as Kanuri.
_LANGUAGE_OF_COUNTRY = {"jp": "ja", "kr": "ko", "cn": "zh-Hans", "ua": "uk", "vn": "vi"}


class Preset(Record):
    name: str
    label: str
    base_url: str | None = None
    model_id: str | None = None
    needs_key: bool = True

    @property
    def is_embedded(self) -> bool:
        return self.name == "embedded"

    def at(self, base_url: str | None, model_id: str | None) -> "Preset":
        """A server on the user's own machine or network seldom has a key."""
        needs_key = self.needs_key and not (self.name == "custom" and is_private(base_url or ""))
        return self.model_copy(update={"base_url": base_url, "model_id": model_id, "needs_key": needs_key})


# Scripts answer by number, so a new preset goes last.
PRESETS = (
    Preset(
        name="openrouter", label="OpenRouter", base_url="https://openrouter.ai/api/v1", model_id="qwen/qwen3-30b-a3b"
    ),
    Preset(name="openai", label="OpenAI", base_url="https://api.openai.com/v1", model_id="gpt-6-luna"),
    Preset(name="local", label="Ollama on this computer", base_url="http://localhost:11434/v1", needs_key=False),
    Preset(name="custom", label="Another OpenAI-compatible server, such as llama.cpp, LM Studio or vLLM"),
    Preset(
        name="embedded",
        label="The embedded translator: no key, rough drafts from English into French, German or Romanian",
        model_id="google-t5/t5-small",
        needs_key=False,
    ),
)


class Answers(NamedTuple):
    project_name: str
    game_name: str
    source_language: str
    target_languages: list[str]
    endpoint: Preset
    """With its address and model filled in."""
    input_format: str
    seed: bool


def title_of(game: Path) -> str:
    """The name of the file or folder, unless every game of an engine has one of that name."""
    names = (game.stem if game.is_file() else game.name, *(folder.name for folder in game.parents))
    return next((name for name in names if name and name.lower() not in _ENGINE_FOLDERS), "game")


def parse_name(answer: str) -> str:
    # Bytes that the terminal could not decode arrive as surrogates, which no file can hold.
    name = " ".join(answer.encode(errors="replace").decode().split())
    if not name:
        raise InvalidInput("A name cannot be empty.", "Type a name.")
    return name


def parse_language(answer: str) -> str:
    import langcodes  # Slow to import.

    code = answer.strip().replace("_", "-")
    if meant := _LANGUAGE_OF_COUNTRY.get(code.lower()):
        raise InvalidInput(f"{answer!r} is the code of a country.", f"Its language is {meant}.")
    try:
        TypeAdapter[str](Language).validate_python(code)
    except ValidationError:
        raise InvalidInput(f"{answer!r} is not a language code.", "Write one like ja, pt-BR or zh-Hans.") from None
    standard = langcodes.standardize_tag(code)
    return standard if standard.lower() == code.lower() else code


def parse_targets(answer: str, source_language: str) -> list[str]:
    targets = list(dict.fromkeys(parse_language(code) for code in re.split(r"[,;\s]+", answer) if code))
    if not targets or source_language in targets:
        raise InvalidInput(
            f"The target languages must be others than the source language, {source_language}.",
            "List them like de,fr.",
        )
    return targets


def parse_preset(answer: str) -> Preset:
    choice = answer.strip().lower()
    for number, preset in enumerate(PRESETS, 1):
        if choice in (str(number), preset.name):
            return preset
    names = ", ".join(preset.name for preset in PRESETS)
    raise InvalidInput("That is none of the endpoints.", f"Give a number from 1 to {len(PRESETS)}, or one of {names}.")


def parse_url(answer: str) -> str:
    try:
        return api_url(answer.strip())
    except ValueError as error:
        raise InvalidInput(
            f"That is not a usable address: {error}.", "Write one like http://localhost:1234/v1."
        ) from None


def parse_format(answer: str) -> str:
    name = answer.strip().lower()
    if name not in FORMATS.names():
        raise InvalidInput(f"There is no format named {name!r}.", did_you_mean(name, FORMATS.names()))
    return name

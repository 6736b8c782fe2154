"""The questions of `rentl init`. Scripts pipe their answers in, so the order is fixed."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import typer

from rentl_core.config.validation import TABLE_FORMATS
from rentl_core.errors import InvalidInput
from rentl_core.llm.embedded.pairs import require_pair
from rentl_core.scaffold import answers as parsing
from rentl_core.scaffold.answers import PRESETS, Answers, Preset
from rentl_core.scaffold.game import Game
from rentl_core.scaffold.language import guess_language

Parsed = TypeVar("Parsed")


class Given(NamedTuple):
    """Answers that came as options."""

    project_name: str | None
    game_name: str | None
    source_language: str | None
    target_language: str | None
    endpoint: str | None
    base_url: str | None
    model: str | None
    format: str | None
    seed: bool | None


class Interview:
    def __init__(self, given: Given, *, take_defaults: bool) -> None:
        self._given = given
        self._take_defaults = take_defaults

    def may_overwrite(self, config_path: Path) -> bool:
        if self._take_defaults:
            raise InvalidInput(f"{config_path} already exists.", "Add --overwrite to replace it; a backup is kept.")
        return self.confirm(f"{config_path.name} already exists. Replace it, keeping a backup?", default=False)

    def answers(self, folder: Path, game: Game | None) -> Answers:
        own_name = folder.name or "game"
        title = (game.title or parsing.title_of(game.root)) if game else own_name
        project_name = self._ask("project_name", "Project name", own_name, parsing.parse_name)
        game_name = self._ask("game_name", "Game name", title, parsing.parse_name)
        source = self._ask("source_language", "Source language", self._likely_source(game), parsing.parse_language)
        targets = self._ask(
            "target_language",
            "Target languages, with commas",
            None if source.partition("-")[0] == "en" else "en",
            lambda answer: parsing.parse_targets(answer, source),
        )
        endpoint = self._endpoint()
        for target in targets if endpoint.is_embedded else ():
            require_pair(endpoint.model_id or "", source, target)
        if game:
            return Answers(project_name, game_name, source, targets, endpoint, game.input_format, seed=False)
        input_format = self._ask("format", "Input format", "jsonl", parsing.parse_format)
        seed = self._given.seed
        if seed is None:
            seed = input_format in TABLE_FORMATS and self.confirm("Write three sample lines?", default=True)
        return Answers(project_name, game_name, source, targets, endpoint, input_format, seed)

    def confirm(self, question: str, *, default: bool) -> bool:
        if self._take_defaults:
            return default
        return self._prompt(f"{question} [{'Y/n' if default else 'y/N'}]", "y" if default else "n", _parse_yes_or_no)

    def _likely_source(self, game: Game | None) -> str | None:
        if self._given.endpoint and parsing.parse_preset(self._given.endpoint).is_embedded:
            return "en"
        return guess_language(game) if game and self._given.source_language is None else "ja"

    def _endpoint(self) -> Preset:
        given = self._given
        if given.endpoint is None and given.base_url is not None:
            preset = parsing.parse_preset("custom")
        else:
            if given.endpoint is None and not self._take_defaults:
                typer.echo("\n".join(f"  {number}. {each.label}" for number, each in enumerate(PRESETS, 1)))
            preset = self._ask("endpoint", "Endpoint", "1", parsing.parse_preset)
        base_url, model_id = preset.base_url, preset.model_id
        if preset.is_embedded and given.base_url is not None:
            raise InvalidInput("The embedded translator has no address.", "Leave out --base-url.")
        if given.base_url is not None or not (base_url or preset.is_embedded):
            base_url = self._ask("base_url", "The server's address", None, parsing.parse_url)
        if given.model is not None or not model_id:
            model_id = self._ask("model", "Model", None, parsing.parse_name)
        return preset.at(base_url, model_id)

    def _ask(self, option: str, question: str, default: str | None, parse: Callable[[str], Parsed]) -> Parsed:
        if (answer := getattr(self._given, option)) is not None:
            return parse(answer)
        if not self._take_defaults:
            return self._prompt(f"{question} [{default}]" if default else question, default or "", parse)
        if default is None:
            flag = f"--{option.replace('_', '-')}"
            raise InvalidInput(f"{flag} has no default here.", f"Add {flag}, or leave out --yes to be asked.")
        return parse(default)

    def _prompt(self, question: str, default: str, parse: Callable[[str], Parsed]) -> Parsed:
        while True:
            answer = _read_answer(question)
            try:
                return parse(answer or default)
            except InvalidInput as error:
                # Asking a script again would give each later question the wrong answer.
                if not sys.stdin.isatty():
                    raise
                typer.echo(error)


def _read_answer(question: str) -> str:
    typer.echo(f"{question}: ", nl=False)
    line = sys.stdin.readline()
    if not line or not sys.stdin.isatty():
        typer.echo()
    if not line:
        raise InvalidInput("The answers ended early, so nothing was written.", "Add --yes to take the defaults.")
    # PowerShell puts a byte order mark before what it pipes.
    return line.removeprefix("\ufeff").strip()


def _parse_yes_or_no(answer: str) -> bool:
    if answer.lower() not in ("y", "yes", "n", "no"):
        raise InvalidInput("That is neither yes nor no.", "Answer y or n.")
    return answer.lower().startswith("y")

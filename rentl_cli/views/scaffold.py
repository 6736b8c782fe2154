"""What `rentl init` says besides its questions."""

from collections.abc import Mapping
from pathlib import Path

from rentl_cli.options import DEFAULT_CONFIG
from rentl_cli.output import console
from rentl_core.config.environment import read_environment
from rentl_core.scaffold.answers import KEY_VARIABLE, Answers
from rentl_core.scaffold.game import Game
from rentl_core.scaffold.project import Scaffold

_NEXT_COMMANDS = {
    "doctor": "checks the config, the script and the connection",
    "plan": "shows what a run would do and cost",
    "run-pipeline --limit 50": "translates the first 50 lines, to try the model",
    "review open": "shows them in your browser, to read, fix and approve",
}


def show_game(game: Game) -> None:
    _say(f"Found a script in the {game.input_format} format: {_short(game.input_path)}")


def show_plan(scaffold: Scaffold, answers: Answers) -> None:
    endpoint = answers.endpoint
    _say(f"\n{answers.game_name}: {answers.source_language} into {', '.join(answers.target_languages)}", "bold")
    _say(f"  Script     {_short(scaffold.input_path)} ({answers.input_format})")
    _say(f"  Model      {endpoint.model_id}{f' at {endpoint.base_url}' if endpoint.base_url else ', embedded'}")
    _say(f"  Workspace  {scaffold.workspace} (exports, logs, glossary and stored translations go here)")


def show_result(scaffold: Scaffold, answers: Answers, game: Game | None, done: Mapping[Path, str]) -> None:
    _say("")
    for path, outcome in done.items():
        _say(f"  {_short(path)}: {outcome}")
    home = scaffold.config_path.parent
    steps: list[str] = []
    if answers.endpoint.needs_key and not read_environment(home).values.get(KEY_VARIABLE):
        env_file = next(path for path in done if path.name.startswith(".env"))
        steps.append(f"Put your key after {KEY_VARIABLE}= in {_short(env_file)}.")
    if not scaffold.input_path.exists() or scaffold.input_path in scaffold.folders:
        steps.append(f"Put your script at {_short(scaffold.input_path)}.")
    if game and (advice := game.advice()):
        steps.append(advice)
    is_default = scaffold.config_path == Path.cwd().resolve() / DEFAULT_CONFIG
    option = "" if is_default else f' --config "{_short(scaffold.config_path)}"'
    steps += [f"`rentl {command}{option}` {purpose}." for command, purpose in _NEXT_COMMANDS.items()]
    _say("\nNext:", "bold")
    for number, step in enumerate(steps, 1):
        _say(f"  {number}. {step}")


def _short(path: Path) -> Path:
    here = Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path


def _say(text: str, style: str | None = None) -> None:
    console().print(text, style=style, soft_wrap=True)

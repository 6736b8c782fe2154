"""The files of a new project. Of those that exist, only the config is replaced, and only after a backup."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from rentl_core.config.backup import rewrite
from rentl_core.config.document import parse_document
from rentl_core.config.environment import read_env_file
from rentl_core.config.json_schema import SCHEMA_FILE, schema_text
from rentl_core.config.paths import resolve_paths
from rentl_core.config.validation import TABLE_FORMATS, validate
from rentl_core.errors import InvalidInput
from rentl_core.files.atomic import replace_file
from rentl_core.files.decoding import decode
from rentl_core.knowledge.starters import starter_files
from rentl_core.project import inside
from rentl_core.scaffold.answers import KEY_VARIABLE, Answers
from rentl_core.scaffold.game import Game, workspace_for
from rentl_core.scaffold.seed import seed_script
from rentl_core.scaffold.template import config_text

_IGNORED = (".env", ".env.local", ".rentl/", "/out/", "/logs/", "*.toml.bak*")
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Scaffold:
    """Made by `plan_scaffold`, which writes nothing."""

    config_path: Path
    config: bytes
    workspace: Path
    input_path: Path
    folders: list[Path]
    files: dict[Path, bytes]

    def write(self) -> dict[Path, str]:
        """Returns what happened to each file. The config comes last, so that a failed `init` can simply be repeated."""
        home = self.config_path.parent
        for folder in (home, *self.folders):
            folder.mkdir(parents=True, exist_ok=True)
        done = {path: _create(path, content) for path, content in self.files.items()}
        done[home / ".gitignore"] = _ignore_our_files(home / ".gitignore")
        env_file = home / (".env.local" if (home / ".env").is_dir() else ".env")
        done[env_file] = _make_room_for_a_key(env_file)
        done[home / SCHEMA_FILE] = _write_schema(home / SCHEMA_FILE)
        outcome = _create(self.config_path, self.config)
        if outcome == "kept":
            outcome = f"replaced; the old one is {rewrite(self.config_path, self.config).name}"
        return {self.config_path: outcome, **done}


def plan_scaffold(config_path: Path, answers: Answers, game: Game | None) -> Scaffold:
    home = config_path.parent
    workspace = workspace_for(game, home) if game else home
    if workspace != home and (workspace / ".rentl").exists() and not config_path.exists():
        raise InvalidInput(
            f"{workspace} is already the workspace of a project, whose translations are in .rentl there.",
            "Use that project, or copy the game into this folder and name the copy.",
        )
    is_table = answers.input_format in TABLE_FORMATS
    input_path = game.input_path if game else workspace / "input" / (_file_name(answers) if is_table else "")
    config = config_text(answers, _path_from(home, workspace), _path_from(workspace, input_path)).encode()
    document = parse_document(config_path, config)
    places = resolve_paths(document, validate(document))
    files = {
        inside(workspace, name, name): text.encode() for name, text in starter_files(answers.target_languages).items()
    }
    if answers.seed and is_table and not game:
        files[input_path] = seed_script(answers.input_format, answers.source_language)
    folders = [places.output_dir, places.logs_dir, *([] if game else [workspace / "input"])]
    return Scaffold(config_path, config, workspace, input_path, folders, files)


def _file_name(answers: Answers) -> str:
    stem = _NOT_IN_FILE_NAMES.sub("_", answers.game_name)[:60].strip(". ")
    return f"{'script' if not stem or _WINDOWS_DEVICES.fullmatch(stem) else stem}.{answers.input_format}"


def _path_from(start: Path, path: Path) -> str:
    """Relative where the two are likely to be moved together."""
    if path.is_relative_to(start) or (path.is_relative_to(start.parent) and start.parent.parents):
        return Path(os.path.relpath(path, start)).as_posix()
    return path.as_posix()


def _create(path: Path, content: bytes, mode: int = 0o666) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
    except FileExistsError:
        return "kept"
    return "created"


def _append(path: Path, lines: list[str]) -> str:
    """In the file's own encoding and line ends."""
    if not lines:
        return "kept"
    decoded = decode(path.read_bytes(), path.name)
    ending = "\r\n" if "\r\n" in decoded.text else "\n"
    gap = ending if decoded.text and not decoded.text.endswith("\n") else ""
    with path.open("ab") as file:
        file.write(decoded.encode(gap + ending.join(lines) + ending).removeprefix(decoded.encode("")))
    return "added to"


def _ignore_our_files(path: Path) -> str:
    if not path.exists():
        return _create(path, "".join(f"{line}\n" for line in _IGNORED).encode())
    present = {line.strip("/ ") for line in decode(path.read_bytes(), path.name).text.splitlines()}
    return _append(path, [line for line in _IGNORED if line.strip("/") not in present])


def _make_room_for_a_key(path: Path) -> str:
    if not path.exists():
        text = f"# Your endpoint's key goes after the = sign. Keep this file to yourself.\n{KEY_VARIABLE}=\n"
        return _create(path, text.encode(), mode=0o600)
    return _append(path, [] if KEY_VARIABLE in read_env_file(path).values else [f"{KEY_VARIABLE}="])


def _write_schema(path: Path) -> str:
    """One that rentl wrote earlier is brought up to date."""
    content = schema_text().encode()
    outcome = _create(path, content)
    if outcome == "kept" and (old := path.read_bytes()) != content and b'"title": "rentl.toml"' in old:
        replace_file(path, content)
        return "updated"
    return outcome

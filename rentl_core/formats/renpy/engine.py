"""Has Ren'Py itself bring a game's translation files up to date."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rentl_core.errors import ConfigError, IngestError

_SETTING = "project.formats.options"
_OUTPUT_TAIL_ROWS = 12


def locate(input_path: Path) -> tuple[Path, str | None]:
    """The folder `game`, and the language if the input is one language's folder or a file in it."""
    if (input_path / "game").is_dir():
        return input_path / "game", None
    for folder in (input_path, *input_path.parents):
        if folder.name == "game":
            inner = input_path.relative_to(folder).parts
            return folder, inner[1] if len(inner) > 1 and inner[0] == "tl" else None
    raise ConfigError(
        f"Ren'Py cannot refresh {input_path}, since it is not in a folder named game.",
        f"Set project.paths.input_path to the game's folder, or remove {_SETTING}.engine.",
    )


def generate(command: Sequence[str], game: Path, language: str, workspace: Path, timeout_s: float) -> None:
    local = workspace / Path(command[0]).expanduser()
    program = str(local) if local.is_file() else shutil.which(command[0])
    mend_path = f"Set {_SETTING}.engine to renpy.sh or renpy.exe in the Ren'Py SDK."
    if program is None:
        raise ConfigError(f"Ren'Py is not at {command[0]!r}.", mend_path)
    # A file, since a pipe would keep us waiting for any editor that the engine opens on an error.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                [program, *command[1:], str(game.parent), "translate", language],
                cwd=workspace,
                env=os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                timeout=timeout_s,
            ).returncode
        except subprocess.TimeoutExpired:
            raise IngestError(
                f"Ren'Py did not finish refreshing {language} within {timeout_s:g} s.",
                f"Check that the game starts, or raise {_SETTING}.engine_timeout_s.",
            ) from None
        except OSError as error:
            raise ConfigError(f"Ren'Py at {program} cannot be started: {error.strerror}.", mend_path) from error
        output.seek(0)
        rows = [row for row in output.read().decode(errors="replace").splitlines() if row.strip()]
    if status or not (game / "tl" / language).is_dir():
        said = "\n".join(rows[-_OUTPUT_TAIL_ROWS:]) or "(nothing)"
        raise IngestError(
            f"Ren'Py could not refresh {language} (exit status {status}). It said:\n{said}\n",
            "Mend the game until it starts in Ren'Py, and run again.",
        )

"""Runs Ren'Py itself, where the config names it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rentl_core.errors import ConfigError, IngestError
from rentl_core.formats.renpy.options import SETTING

NO_DISPLAY = {"SDL_VIDEODRIVER": "dummy"}
_OUTPUT_TAIL_ROWS = 12


def locate(input_path: Path) -> tuple[Path, str | None] | None:
    """The folder `game`, and the language if the input is one language's folder or a file in it."""
    if (input_path / "game").is_dir():
        return input_path / "game", None
    for folder in (input_path, *input_path.parents):
        if folder.name == "game":
            inner = input_path.relative_to(folder).parts
            return folder, inner[1] if len(inner) > 1 and inner[0] == "tl" else None
    return None


@dataclass(frozen=True)
class Engine:
    command: Sequence[str]
    workspace: Path
    timeout_s: float

    def generate(self, game: Path, language: str) -> None:
        """Brings the game's translation files up to date."""
        status, said = self.run(game, ["translate", language], f"refreshing {language}")
        if status or not (game / "tl" / language).is_dir():
            raise IngestError(
                f"Ren'Py could not refresh {language} (exit status {status}). It said:\n{said}\n",
                "Mend the game until it starts in Ren'Py, and run again.",
            )

    def run(
        self,
        game: Path,
        arguments: Sequence[str],
        doing: str,
        environment: Mapping[str, str] = NO_DISPLAY,
        more_time_s: float = 0,
    ) -> tuple[int, str]:
        """The exit status, and the end of what it printed."""
        local = self.workspace / Path(self.command[0]).expanduser()
        program = str(local) if local.is_file() else shutil.which(self.command[0])
        mend_path = f"Set {SETTING}.engine to renpy.sh or renpy.exe in the Ren'Py SDK."
        if program is None:
            raise ConfigError(f"Ren'Py is not at {self.command[0]!r}.", mend_path)
        # A file, since a pipe would keep us waiting for any editor that the engine opens on an error.
        with tempfile.TemporaryFile() as output:
            try:
                status = subprocess.run(
                    [program, *self.command[1:], str(game.parent), *arguments],
                    cwd=self.workspace,
                    env={**os.environ, "SDL_AUDIODRIVER": "dummy", **environment},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    timeout=self.timeout_s + more_time_s,
                ).returncode
            except subprocess.TimeoutExpired:
                raise IngestError(
                    f"Ren'Py did not finish {doing} within {self.timeout_s:g} s.",
                    f"Check that the game starts, or raise {SETTING}.engine_timeout_s.",
                ) from None
            except OSError as error:
                raise ConfigError(f"Ren'Py at {program} cannot be started: {error.strerror}.", mend_path) from error
            output.seek(0)
            rows = [row for row in output.read().decode(errors="replace").splitlines() if row.strip()]
        return status, "\n".join(rows[-_OUTPUT_TAIL_ROWS:]) or "(nothing)"

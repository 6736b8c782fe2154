"""Lines with people's translations, from the two games that come with Ren'Py."""

from pathlib import Path
from typing import Literal

from rentl_core.formats.base import FORMATS, SourceFile
from rentl_schemas.base import Record
from rentl_schemas.config.project import FormatsConfig
from rentl_schemas.lines import Line, LineKind

DEBIAN_GAMES = Path("/usr/share/games/renpy")

Part = Literal["tuning", "report"]

# By game. Prompts are tried on the first part only, so that the second can judge them.
_SCENES: dict[Part, dict[str, tuple[str, ...]]] = {
    "tuning": {"demo": ("end", "pong_done", "choice1_done", "tutorial_create", "tutorial_rollback")},
    "report": {
        "the_question": ("start", "rightaway", "game", "book", "marry", "later"),
        "demo": ("tutorial_playing", "tutorial_dialogue", "tutorial_images"),
    },
}


class Pair(Record):
    line: Line
    reference: str


def read_pairs(games: Path, part: Part, source: str, target: str) -> list[Pair]:
    """The games are written in English, so any other source language is itself a translation."""
    others = [language for language in (source, target) if language != "en"]
    pairs: list[Pair] = []
    for game, scenes in _SCENES[part].items():
        lines = _lines(games / game, others)
        names = {line.text: _texts(line) for line in lines if line.kind is LineKind.NAME}
        spoken = [line for line in lines if line.kind in (LineKind.DIALOGUE, LineKind.CHOICE)]
        for line in (line for scene in scenes for line in spoken if line.scene_id == scene):
            texts = _texts(line)
            if source in texts and target in texts and texts[source] != texts[target]:
                speaker = names.get(line.speaker or "", {}).get(source, line.speaker)
                row = Line(
                    line_id=f"line_{len(pairs) + 1}", scene_id=line.scene_id, speaker=speaker, text=texts[source]
                )
                pairs.append(Pair(line=row, reference=texts[target]))
    return pairs


def _texts(line: Line) -> dict[str, str]:
    return {"en": line.text, **(line.existing or {})}


def _lines(game: Path, languages: list[str]) -> list[Line]:
    if not game.is_dir():
        raise SystemExit(f"{game} is missing. Install Debian's renpy-thequestion and renpy-demo, or give --games.")
    reader = FORMATS.load("renpy")(FormatsConfig(input_format="renpy", output_format="renpy"), "en", languages)
    paths = {path.relative_to(game).as_posix(): path for path in sorted(game.rglob("*")) if path.is_file()}
    return reader.read(
        [SourceFile(name, path.read_bytes()) for name, path in paths.items() if reader.claims(name)]
    ).lines

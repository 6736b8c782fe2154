"""Tries a patch in Ren'Py, and tells the patch's faults from those that the game has anyway."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from rentl_core.errors import ExportError, some_of
from rentl_core.formats.base import SourceFile, Trial
from rentl_core.formats.renpy.engine import Engine
from rentl_core.formats.renpy.options import SETTING
from rentl_core.formats.renpy.playing import PATIENCE, Copy, Played
from rentl_schemas.base import Record

_MEND = f"Correct that, and make the patch again. To go without the trial, remove {SETTING}.engine."
_NO_DISPLAY = "The game was not played, since Ren'Py has no display here. On a Linux server, install Xvfb."


class _Texts(Record):
    lines: int
    found: int
    faults: list[str]


def try_patch(engine: Engine, game: Path, files: Sequence[SourceFile], language: str, play_s: float) -> Trial:
    """`files` are named from the folder `game`, which is not changed. Raises `ExportError` at a fault of theirs."""
    with tempfile.TemporaryDirectory(prefix="rentl-", ignore_cleanup_errors=True) as scratch:
        patched = Copy(engine, game, Path(scratch, "patched"), files)
        unpatched = cache(lambda: Copy(engine, game, Path(scratch, "unpatched")))
        texts = _texts(patched, language)
        if isinstance(texts, str):
            if isinstance(without := _texts(unpatched(), language), str):
                warning = f"The patch was not tried: this Ren'Py cannot load the game without it either.\n{without}"
                return Trial(warnings=[warning])
            raise _refusal(f"Ren'Py loads the game, but not with the {language} patch. It said:\n{texts}\n")
        if texts.faults:
            raise _refusal(f"Ren'Py would stop at {len(texts.faults):,} {language} texts: {some_of(texts.faults, 3)}")
        loads = (
            "Ren'Py loads the patched game, and finds no broken tag.\n"
            f"It has the {language} text for {texts.found:,} of its {texts.lines:,} lines of dialogue."
        )
        if not play_s:
            return Trial(loads)
        played = patched.play(play_s)
        if played.stop == "no display":
            return Trial(loads, [_NO_DISPLAY])
        # Twice the time, so that it gets as far on a machine that has become busy.
        warnings = list(_judge(played, language, lambda: unpatched().play(2 * play_s, until=played)))
        pictures = [SourceFile(path.name, path.read_bytes()) for path in sorted(patched.folder.glob("*.png"))]
        return Trial(f"{loads}\n{_how_far(played, play_s)}", warnings, pictures)


def _texts(copy: Copy, language: str) -> _Texts | str:
    """Or what the engine said, if it does not get that far."""
    report = copy.folder / "texts.json"
    if (said := copy.run("rentl_trial", language, str(report))) or not report.exists():
        return said or "(nothing)"
    return _Texts.model_validate_json(report.read_bytes())


def _judge(played: Played, language: str, play_unpatched: Callable[[], Played]) -> Iterator[str]:
    """Gives warnings. An exception is the patch's only if the unpatched game passes the same place without it."""
    if played.lines and played.language != language:
        yield f"The patched game did not start in {language}. Its own code may choose the language."
    if not played.faults and not played.last_words:
        return
    without = play_unpatched()
    known = {(fault.place, fault.kind) for fault in without.faults}
    own = [fault for fault in played.faults if (fault.place, fault.kind) in known]
    others = [fault for fault in played.faults if fault not in own]
    if caused := [str(fault) for fault in others if fault.place in without.places]:
        raise _refusal(f"The {language} patch makes the game stop, in {len(caused):,} places:\n{_listed(caused)}\n")
    if own:
        yield f"The game has these exceptions without the patch too:\n{_listed(list(map(str, own)))}"
    if others:
        yield (
            "The patched game had these exceptions, in places that the unpatched one did not reach:\n"
            f"{_listed(list(map(str, others)))}"
        )
    if played.last_words:
        too = "as it does without the patch" if without.last_words else "though not without the patch"
        yield f"Ren'Py broke off while playing, {too}:\n{played.last_words}"


def _how_far(played: Played, play_s: float) -> str:
    translated = sum(line.is_translated for line in played.lines.values())
    done = {
        f"It played {len(played.lines):,} of them, and showed {translated:,} translated.": True,
        f"Choices taken: {len(played.choices):,}; endings reached: {played.endings:,}.": True,
        "It opened the save screen.": played.save_screen is not None,
        "There was no exception.": not played.faults and not played.last_words,
        f"It could not get past the screen at {some_of(played.waits, 3)}.": played.waits,
    }
    stop = {
        "done": "It tried every choice that it met.",
        "time": f"It stopped after {play_s:g} s, which `engine_play_s` sets.",
        "loop": f"It stopped after {PATIENCE} clicks that brought nothing new.",
        "faults": "It stopped after too many exceptions.",
    }.get(played.stop or "", "" if played.last_words else "Then the game quit.")
    return "\n".join([*(sentence for sentence, holds in done.items() if holds), stop]).strip()


def _listed(faults: Sequence[str], most: int = 5) -> str:
    more = [f"and {len(faults) - most:,} more"] if len(faults) > most else []
    return "\n".join(f"  {each}" for each in (*faults[:most], *more))


def _refusal(message: str) -> ExportError:
    return ExportError(message, _MEND, code="validation_error")

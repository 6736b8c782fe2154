"""Where the five RPG Makers differ."""

from dataclasses import dataclass
from typing import Literal

from rentl_core.formats.rpgmaker.literals import JAVASCRIPT, RUBY, ScriptLanguage

Wrapping = Literal["never", "sometimes", "always"]
"""When a plugin breaks the rows, and deletes the breaks that it finds."""


@dataclass(frozen=True)
class Window:
    """Sizes are in pixels."""

    box: float
    frame: float
    """What both edges together take from the text."""
    face: float
    font: float
    """The width of a full-width character."""
    rows: int = 4
    wrapping: Wrapping = "never"


@dataclass(frozen=True)
class Engine:
    window: Window
    scripts: ScriptLanguage
    help_rows: int = 2
    log_follows_name: bool = True
    """A battle message is printed straight after a name, and has no placeholder for it."""
    header_holds_text: bool = False
    """A message's first row is in the command that opens it."""


MV = Engine(Window(box=816, frame=36, face=168, font=28), JAVASCRIPT)
MZ = Engine(Window(box=816, frame=36, face=160, font=26), JAVASCRIPT, log_follows_name=False)
# Ace's size 24 is the height of a row. Its characters are as wide as those of VX's size 20.
VX_ACE = Engine(Window(box=544, frame=24, face=112, font=20), RUBY)
VX = Engine(Window(box=544, frame=32, face=112, font=20), RUBY, help_rows=1)
XP = Engine(Window(box=480, frame=36, face=0, font=22), RUBY, help_rows=1, header_holds_text=True)

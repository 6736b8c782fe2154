"""Text that the engine itself puts on the screen, in English whatever the game's language."""

import re
from collections.abc import Iterator

from rentl_core.formats.renpy.story import Story
from rentl_core.formats.renpy.units import Place

PLACE = Place("renpy/common", 0)
_TOOLS = re.compile(
    r"(?:renpy/common/)?(?:_developer/|(?:00(?:console|director|gltest|performance|translation|updater)"
    r"|_errorhandling)\.rpym?$)"
)
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April May June July August September October November December"
_SURE = "Are you sure you want to"

# What players of any game meet, by the code that shows that this game has the feature.
_SEEN_BY_PLAYERS = {
    r"\byes_action\b": [
        "Are you sure?",
        f"{_SURE} delete this save?",
        f"{_SURE} overwrite your save?",
        f"Loading will lose unsaved progress.\n{_SURE} do this?",
        f"{_SURE} quit?",
        f"{_SURE} return to the main menu?\nThis will lose unsaved progress.",
        f"{_SURE} end the replay?",
        f"{_SURE} begin skipping?",
        f"{_SURE} skip to the next choice?",
        f"{_SURE} skip unseen dialogue to the next choice?",
    ],
    r"\bQuickSave\(": ["Quick save complete.", "Saved screenshot as %s."],
    r"%A": [f"{{#weekday}}{name}" for name in _WEEKDAYS.split()],
    r"FileTime\(.*%a": [f"{{#weekday_short}}{name[:3]}" for name in _WEEKDAYS.split()],
    r"%B": [f"{{#month}}{name}" for name in _MONTHS.split()],
    r"FileTime\((?!.*%B)": [f"{{#month_short}}{name[:3]}" for name in _MONTHS.split()],
}


def seen_by_players(story: Story) -> Iterator[str]:
    for sign, texts in _SEEN_BY_PLAYERS.items():
        if story.mentions(sign):
            yield from texts


def is_for_developers(place: Place) -> bool:
    return _TOOLS.match(place.file) is not None

"""`[project.formats.options]` for RPG Maker."""

from pydantic import Field

from rentl_schemas.base import Settings
from rentl_schemas.config.project import Pattern
from rentl_schemas.primitives import Text


class EventOptions(Settings):
    """Those of every RPG Maker."""

    width: int | None = Field(default=None, ge=4)
    """Half-width cells in a row of the message window. By default, worked out from the game's settings."""
    face_width: int | None = Field(default=None, ge=4)
    """The same beside a face. By default, about 12 less than `width`."""
    wrap: bool = True
    """Turn off if a plugin that rentl does not know wraps the game's messages."""
    share_repeats: bool = True
    """Lines that repeat word for word in one mouth get one translation, which is paid for once."""
    scripts: list[Pattern] = []
    """Regular expressions. In a script row that one matches, quoted strings are translated."""
    variables: list[int] = []
    """Numbers of the variables that are set to a quoted string for the player to read."""
    note_tags: list[Text] = []
    """Names of the `<name:value>` tags in notes whose values are translated."""


class RpgMakerOptions(EventOptions):
    plugin_commands: list[Pattern] = []
    """MV: regular expressions whose groups are the text of a plugin command."""
    plugin_arguments: list[Text] = []
    """MZ: arguments to translate, as `Plugin.argument`."""
    plugin_parameters: list[Text] = []
    """Parameters in `js/plugins.js` to translate, as `Plugin.Parameter`."""

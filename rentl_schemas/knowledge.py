"""What the team knows about its game."""

from rentl_schemas.base import Record


class Term(Record):
    """A glossary entry for one target language."""

    term: str
    language: str
    translation: str
    """Equal to `term` where it must not be translated. Empty where the entry only has a note or forbids something."""
    alternatives: tuple[str, ...] = ()
    note: str | None = None
    case_sensitive: bool = False
    do_not_translate: bool = False
    forbidden: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    """The entry holds only for lines of these speakers; empty means for all."""
    is_name: bool = False
    proposed: bool = False
    """Suggested by a model. Such a term guides translation, but changing it redoes nothing."""


class Character(Record):
    name: str
    """As the script spells it."""
    aliases: tuple[str, ...] = ()
    names: dict[str, str] = {}
    """The name in each target language."""
    gender: str | None = None
    speech: str | None = None
    address: str | None = None
    """How the character addresses others, and is addressed."""
    note: str | None = None
    proposed: bool = False


class Correction(Record):
    """A person's translation. It names its line by content, so it outlives renumbering and the store."""

    language: str
    scene: str | None = None
    speaker: str | None = None
    source: str
    text: str
    line_id: str | None = None
    """Tells equal lines of one scene apart."""


class Knowledge(Record):
    synopsis: str = ""
    style_guides: dict[str, str] = {}
    characters: list[Character] = []
    terms: list[Term] = []

"""A character table's entries as characters. Their names join the glossary."""

from collections.abc import Sequence

from rentl_core.knowledge.entries import NOTE_HEADERS, SOURCE_HEADERS, TARGET_HEADERS, BadEntry, Entries, Entry, Layout
from rentl_core.knowledge.glossary import Glossary
from rentl_core.knowledge.scripts import is_spaced_letter, key_of
from rentl_schemas.knowledge import Character, Term
from rentl_schemas.lines import Problem

_FIELDS = {
    "name": (*SOURCE_HEADERS, "character", "character name", "speaker", "term", "名前", "名字"),
    "translation": TARGET_HEADERS,
    "aliases": ("alias", "nickname", "nicknames", "also known as", "別名"),
    "gender": ("sex", "pronouns", "性別", "性别"),
    "speech": ("speech_style", "manner of speech", "voice", "口調"),
    "address": ("forms of address", "form of address", "呼び方"),
    "note": (*NOTE_HEADERS, "additional_info", "profile"),
    "personality": ("性格",),
    "age": ("年齢", "年龄"),
}
# AiNiee writes this between a family name and a given name.
_NAME_PARTS = "[Separator]"
_DETAILS = ("gender", "speech", "address", "note")


def cast_layout(source_language: str, languages: Sequence[str]) -> Layout:
    return Layout(_FIELDS, source_language, languages)


class Cast:
    """Gathers the characters of several files, and all that is wrong with them."""

    def __init__(self, glossary: Glossary) -> None:
        self.problems: list[Problem] = []
        self._glossary = glossary
        self._members: dict[str, tuple[Character, Entry]] = {}

    @property
    def characters(self) -> list[Character]:
        """Without `names`, which the glossary holds."""
        return [character for character, _ in self._members.values()]

    def add_file(self, found: Entries, languages: Sequence[str]) -> None:
        self.problems += found.problems
        for entry in found.entries:
            try:
                if any(map(str.strip, entry.cells.values())):
                    self._add(entry, languages)
            except BadEntry as fault:
                self.problems.append(entry.problem(str(fault)))

    def _add(self, entry: Entry, languages: Sequence[str]) -> None:
        character = character_of(entry)
        earlier, first = self._members.get(key_of(character.name), (character, entry))
        # Files for different languages may say the same thing in their own words.
        for field in _DETAILS if first.file == entry.file else ():
            one, other = getattr(earlier, field), getattr(character, field)
            if one and other and one != other:
                place = first.place_for(entry)
                raise BadEntry(f"{character.name} is also on {place}, with another {field}. Make the two rows one.")
        self._members[key_of(character.name)] = filled_in(earlier, character), first
        for language in languages:
            if names := [_joined(name) for name in entry.translations(language, languages)]:
                name = Term(
                    term=character.name,
                    language=language,
                    translation=names[0],
                    alternatives=tuple(names[1:]),
                    is_name=True,
                )
                self._glossary.add(name, entry)


def character_of(entry: Entry, name_field: str = "name") -> Character:
    if not (name := _joined(entry.text(name_field))):
        raise BadEntry("The name is missing. Write it as the script does, or remove the row.")
    parts = [part.strip() for part in entry.text(name_field).split(_NAME_PARTS)]
    age = entry.text("age") and f"age {entry.text('age')}"
    return Character(
        name=name,
        aliases=tuple(alias for alias in dict.fromkeys((*entry.values("aliases"), *parts)) if alias not in ("", name)),
        gender=entry.text("gender") or None,
        speech=entry.text("speech") or None,
        address=entry.text("address") or None,
        note="; ".join(filter(None, (age, entry.text("personality"), entry.text("note")))) or None,
    )


def filled_in(character: Character, other: Character) -> Character:
    """What `character` leaves blank is taken from `other`."""
    details = {field: getattr(character, field) or getattr(other, field) for field in _DETAILS}
    # Aliases decide whose glossary entries hold for a line, so a model's are not mixed into a person's.
    aliases = character.aliases + (other.aliases if other.proposed == character.proposed else ())
    return character.model_copy(update=details | {"aliases": tuple(dict.fromkeys(aliases))})


def _joined(name: str) -> str:
    parts = [stripped for part in name.split(_NAME_PARTS) if (stripped := part.strip())]
    return (" " if parts and is_spaced_letter(parts[0][-1]) else "").join(parts)

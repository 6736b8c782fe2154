"""Actors, items, skills, states and the system's terms."""

import re

from rentl_core.formats.json_spans import Node
from rentl_core.formats.prose import uses_spaces
from rentl_core.formats.rpgmaker.code import visit_note
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.walking import Document, one_row
from rentl_schemas.lines import LineKind


def _thing(noun: str) -> dict[str, str]:
    return {"name": f"The name of {noun}.", "description": f"The description of {noun}."}


RECORD_FIELDS = {
    "actors": {"nickname": "A character's title.", "profile": "A character's profile."},
    "classes": {"name": "The name of a character class."},
    "skills": _thing("a skill") | dict.fromkeys(("message1", "message2"), "Battle log: a skill is used."),
    "items": _thing("an item"),
    "weapons": _thing("a weapon"),
    "armors": _thing("a piece of armour"),
    "enemies": {"name": "The name of an enemy."},
    "states": {
        "name": "The name of a status effect.",
        "message1": "Battle log: an ally gets a status effect.",
        "message2": "Battle log: an enemy gets a status effect.",
        "message3": "Battle log: a status effect goes on.",
        "message4": "Battle log: a status effect ends.",
    },
}
_SYSTEM_LISTS = {
    ("terms", "basic"): "A status label, or its abbreviation.",
    ("terms", "commands"): "A menu command.",
    ("terms", "params"): "The name of a statistic.",
    ("skillTypes",): "A category of skills.",
    ("equipTypes",): "An equipment slot.",
    ("weaponTypes",): "A category of weapons.",
    ("armorTypes",): "A category of armour.",
    ("elements",): "An element of attacks.",
}
_HELP_ROWS = 2


def visit_system(game: Game, document: Document, stem: str, root: Node) -> None:
    advanced = root.at("advanced")
    game.is_mz = advanced.is_object
    game.screen_pixels = _size(advanced.peek("uiAreaWidth"), game.screen_pixels)
    game.font_pixels = _size(advanced.peek("fontSize"), game.font_pixels)
    scene = Scene(game, document, stem, stem)
    for key, note in (("gameTitle", "The game's title."), ("currencyUnit", "The currency, shown after an amount.")):
        scene.translate_label(root.at(key), key, LineKind.INTERFACE, note)
    for path, note in _SYSTEM_LISTS.items():
        for index, node in enumerate(root.at(*path).items()):
            scene.translate_label(node, f"{'/'.join(path)}/{index}", LineKind.INTERFACE, note)
    for key, node in dict(root.at("terms", "messages").members()).items():
        scene.translate_label(node, f"terms/messages/{key}", LineKind.INTERFACE, f"The system's text for {key}.")


def learn_actors(game: Game, document: Document, root: Node) -> None:
    scene = Scene(game, document, document.name, document.name)
    for number, actor in enumerate(root.items()):
        if name := actor.at("name").text:
            scene.translate_actor_name(actor.at("name"))
            game.actor_names[number] = name
            game.shown_actor_names[number] = game.given_names[name] or name
            game.faces.setdefault((actor.at("faceName").text, str(actor.peek("faceIndex"))), name)


def visit_records(game: Game, document: Document, stem: str, root: Node, kind: str) -> None:
    for number, record in enumerate(root.items()):
        scene = Scene(game, document, stem, f"{stem}/{number}")
        for key, note in RECORD_FIELDS[kind].items():
            node = record.at(key)
            if key in ("description", "profile"):
                translate_help(scene, node, key, note)
            elif key.startswith("message"):
                _translate_battle_log(scene, node, key, note, is_state=kind == "states")
            else:
                scene.translate_label(node, key, LineKind.INTERFACE, note)
        visit_note(scene, record.at("note"))


def translate_help(scene: Scene, node: Node, key: str, note: str) -> None:
    """For text in a window that shows two rows, or as many as the source has: a plugin may have enlarged it."""
    ruler, width = scene.game.ruler(), scene.game.width()
    rows = re.split(r"\r?\n", node.text)
    most_rows = max(_HELP_ROWS, len(rows))
    wraps = scene.game.options.wrap and "<wordwrap>" not in node.text.lower()
    fits = all(ruler.cells(row) <= width for row in rows)
    limit = most_rows * width if wraps and fits else None
    translation = scene.offer(node, key, ruler.unwrap(rows), LineKind.INTERFACE, note=note, max_length=limit)
    if translation is None:
        return
    rows = ruler.wrap(translation, width if wraps else None, most_rows)
    # The space at a break stays where it fits: menu plugins that lay the text out again remove the newline.
    spaced = [row + " " if row and f"{row} " in translation and ruler.cells(row) < width else row for row in rows[:-1]]
    scene.document.replace_string(node, "\n".join([*spaced, rows[-1]]))


def _translate_battle_log(scene: Scene, node: Node, key: str, note: str, *, is_state: bool) -> None:
    """MV prints a name and then the message, with nothing between. A skill's second message has no name."""
    game = scene.game
    follows_name = not game.is_mz and (is_state or key == "message1") and not node.text.startswith("%1")
    if follows_name:
        note += " It continues a sentence that starts with a name, which the game prints first."
    if "%1" in node.text:
        note += f" %1 is the name of {'the skill' if not game.is_mz and not is_state else 'who it concerns'}."
    translation = scene.offer(node, key, node.text, LineKind.INTERFACE, note=note)
    if translation is None:
        return
    if follows_name and game.language:
        translation = translation.lstrip(" ")
        # Korean has spaces, but its particles touch the name.
        if uses_spaces(game.language) and not re.match(r"['’,:]|(?:은|는|이|가|을|를|의|에게)[\s(]", translation):
            translation = " " + translation
    scene.document.replace_string(node, one_row(translation))


def _size(value: object, default: float) -> float:
    return value if isinstance(value, int | float) and 1 <= value <= 100_000 else default

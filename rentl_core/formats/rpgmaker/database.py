"""Actors, items, skills, states and the system's terms."""

import re
from dataclasses import replace

from rentl_core.formats.prose import uses_spaces
from rentl_core.formats.rpgmaker.code import visit_note
from rentl_core.formats.rpgmaker.data import DataFile, Node
from rentl_core.formats.rpgmaker.engines import MZ
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.rpgmaker.literals import RUBY
from rentl_core.formats.walking import one_row
from rentl_schemas.lines import LineKind


def _thing(noun: str) -> dict[str, str]:
    return {"name": f"The name of {noun}.", "description": f"The description of {noun}."}


RECORD_FIELDS = {
    "actors": {
        "nickname": "A character's title.",
        "profile": "A character's profile.",
        "description": "A character's profile.",
    },
    "classes": {"name": "The name of a character class.", "skillName": "A menu command: a class's kind of skill."},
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
    ("terms", "etypes"): "An equipment slot.",
    ("skillTypes",): "A category of skills.",
    ("equipTypes",): "An equipment slot.",
    ("weaponTypes",): "A category of weapons.",
    ("armorTypes",): "A category of armour.",
    ("elements",): "An element of attacks.",
}
_PLACEHOLDERS = {
    r"(?:actor|enemy)(?:Recovery|Gain|Loss|Drain)": "%1 is a name, %2 a statistic such as HP, and %3 an amount.",
    r"(?:actor|enemy)Damage": "%1 is a name, and %2 an amount.",
    r"levelUp": "%1 is a name, %2 the word for level, and %3 a number.",
    r"obtainExp": "%1 is an amount, and %2 the word for experience.",
    r"obtainGold": "%1 is an amount.",
    r"obtain(?:Item|Skill)": "%1 is the name of what is gained.",
    r"useItem": "%1 is a name, and %2 an item.",
    r"buff\w+|debuff\w+": "%1 is a name, and %2 a statistic.",
    r"substitute": "%1 protects %2.",
    r"exp(?:Total|Next)": "%1 is the word for experience or level.",
    r".*": "%1 is the name of a fighter or of the party.",
}


def visit_system(game: Game, file: DataFile, root: Node) -> None:
    advanced = root.at("advanced")
    if advanced.is_object:
        box, font = _size(advanced.peek("uiAreaWidth"), MZ.window.box), _size(advanced.peek("fontSize"), MZ.window.font)
        game.engine = replace(MZ, window=replace(MZ.window, box=box, font=font))
    game.variable_names = {number: name.text for number, name in enumerate(root.at("variables").items())}
    scene = Scene(game, file, file.stem, file.stem)
    for key, note in (("gameTitle", "The game's title."), ("currencyUnit", "The currency, shown after an amount.")):
        scene.translate_label(root.at(key), key, note)
    for path, note in _SYSTEM_LISTS.items():
        for index, node in enumerate(root.at(*path).items()):
            scene.translate_label(node, f"{'/'.join(path)}/{index}", note)
    for key, node in dict(root.at("terms", "messages").members()).items():
        meanings = (meaning for keys, meaning in _PLACEHOLDERS.items() if re.fullmatch(keys, key))
        scene.lead_in = next(meanings) if "%1" in node.text else None
        scene.translate_label(node, f"terms/messages/{key}", f"The system's text for {key}.")
    # VX and XP have a field for each term.
    for group in ("terms", "words") if game.engine.scripts is RUBY else ():
        for key, node in root.at(group).members():
            scene.translate_label(node, f"{group}/{key}", f"The system's word for {key}.")


def learn_actors(game: Game, file: DataFile, root: Node) -> None:
    scene = Scene(game, file, file.stem, file.stem)
    for number, actor in enumerate(root.items()):
        if name := actor.at("name").text:
            scene.translate_actor_name(actor.at("name"))
            game.actor_names[number] = name
            game.shown_actor_names[number] = game.given_names[name] or name
            game.faces.setdefault((actor.at("faceName").text, str(actor.peek("faceIndex"))), name)


def visit_records(game: Game, file: DataFile, root: Node, kind: str) -> None:
    for number, record in enumerate(root.items()):
        scene = Scene(game, file, file.stem, f"{file.stem}/{number}")
        for key, note in RECORD_FIELDS[kind].items():
            node = record.at(key)
            if key in ("description", "profile"):
                translate_help(scene, node, key, note)
            elif key.startswith("message"):
                _translate_battle_log(scene, node, key, note, is_state=kind == "states")
            else:
                scene.translate_label(node, key, note)
        visit_note(scene, record.at("note"))


def translate_help(scene: Scene, node: Node, key: str, note: str) -> None:
    """For text in a window that shows a row or two, or as many as the source has: a plugin may have enlarged it."""
    game, ruler = scene.game, scene.game.ruler()
    rows = re.split(r"\r?\n", node.text)
    most_rows = max(game.engine.help_rows, len(rows))
    if most_rows == 1:
        scene.translate_label(node, key, note)  # The engine narrows the letters until they fit.
        return
    is_marked = "<wordwrap>" in node.text.lower()
    # The limit is part of what was paid for, so plugins' settings have no say in it.
    stock = game.width(game.engine.window)
    fits = all(ruler.cells(row) <= stock for row in rows)
    limit = most_rows * stock if game.options.wrap and not is_marked and fits else None
    translation = scene.offer(node, key, ruler.unwrap(rows), LineKind.INTERFACE, note=note, max_length=limit)
    if translation is None:
        return
    window = game.help_window
    width = game.width(window)
    rows = game.rows_for(translation, width, most_rows, "always" if is_marked else window.wrapping)
    # The space at a break stays where it fits: menu plugins that lay the text out again remove the newline.
    spaced = [row + " " if row and f"{row} " in translation and ruler.cells(row) < width else row for row in rows[:-1]]
    scene.file.set_text(node, ("\r\n" if "\r\n" in node.text else "\n").join([*spaced, rows[-1]]))


def _translate_battle_log(scene: Scene, node: Node, key: str, note: str, *, is_state: bool) -> None:
    """All but MZ print a name and then the message, with nothing between. A skill's second message has no name."""
    game = scene.game
    follows_name = game.engine.log_follows_name and (is_state or key == "message1") and not node.text.startswith("%1")
    if follows_name:
        note += " It continues a sentence that starts with a name, which the game prints first."
    if "%1" in node.text:
        note += (
            f" %1 is the name of {'the skill' if game.engine.log_follows_name and not is_state else 'who it concerns'}."
        )
    translation = scene.offer(node, key, node.text, LineKind.INTERFACE, note=note)
    if translation is None:
        return
    if follows_name and game.language:
        translation = translation.lstrip(" ")
        # Korean has spaces, but its particles touch the name.
        if uses_spaces(game.language) and not re.match(r"['’,:]|(?:은|는|이|가|을|를|의|에게)[\s(]", translation):
            translation = " " + translation
    scene.file.set_text(node, one_row(translation))


def _size(value: object, default: float) -> float:
    return value if isinstance(value, int | float) and 1 <= value <= 100_000 else default

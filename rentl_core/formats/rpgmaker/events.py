"""The command lists of maps, common events and troops."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rentl_core.formats.json_spans import Node
from rentl_core.formats.rpgmaker import code
from rentl_core.formats.rpgmaker.database import RECORD_FIELDS, translate_help
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.rpgmaker.messages import visit_message, visit_scrolling_text
from rentl_core.formats.walking import Document
from rentl_schemas.lines import LineKind

_MESSAGE, _MESSAGE_ROW, _SCROLL_ROW = 101, 401, 405
_CHOICES, _CHOICE_BRANCH = 102, 402
_COMMENT, _COMMENT_ROW = 108, 408
_CONDITION, _SET_VARIABLE = 111, 122
_SET_NAME, _SET_NICKNAME, _SET_PROFILE = 320, 324, 325
_SCRIPT, _SCRIPT_ROW, _MV_PLUGIN, _MZ_PLUGIN = 355, 655, 356, 357
_NOTE_CHARACTERS = 200


def visit_map(game: Game, document: Document, stem: str, root: Node) -> None:
    scene = Scene(game, document, "places", stem)
    scene.translate_label(root.at("displayName"), "displayName", LineKind.INTERFACE, "The name of a place.")
    code.visit_note(scene, root.at("note"))
    _visit_paged(game, document, f"{stem}/event", root.at("events"))


def visit_troops(game: Game, document: Document, stem: str, root: Node) -> None:
    _visit_paged(game, document, f"{stem}/", root)


def visit_common_events(game: Game, document: Document, stem: str, root: Node) -> None:
    for number, event in enumerate(root.items()):
        _Page(Scene(game, document, f"{stem}/{number}", f"{stem}/{number}")).visit(event.at("list").items())


def follow_renamed_actors(game: Game) -> None:
    """Call last: any event may be the one that gives an actor the name that another compares with."""
    for scene, node in game.name_comparisons:
        if node.text in game.given_names:
            scene.document.replace_string(node, game.given_names[node.text])
        elif game.markup.has_words(node.text):
            reason = "A name that the player types is compared with it, perhaps as a password."
            scene.document.skip(scene.place, node.text, reason)


def _visit_paged(game: Game, document: Document, prefix: str, events: Node) -> None:
    for number, event in enumerate(events.items()):
        scene_id = f"{prefix}{number}"
        for page_number, page in enumerate(event.at("pages").items(), 1):
            _Page(Scene(game, document, scene_id, f"{scene_id}/page{page_number}")).visit(page.at("list").items())
        code.visit_note(Scene(game, document, scene_id, scene_id), event.at("note"))


class _Page:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._comments: list[str] = []
        self._choices: dict[str, dict[str, str]] = {}
        """By indent, since choices nest."""

    def visit(self, commands: Sequence[Node]) -> None:
        header = None
        for kind, run in _runs(commands):
            if kind == _MESSAGE_ROW:
                visit_message(self._scene, header, run, self._take_note())
            elif kind == _SCROLL_ROW:
                visit_scrolling_text(self._scene, run)
            else:
                for command in run:
                    self._visit_text(kind, command)
                    self._visit_code(kind, command)
            header = run[-1].at("parameters") if kind == _MESSAGE else None
            # A header of five parameters is MZ's, even where System.json is not among the files.
            self._scene.game.is_mz |= header is not None and len(header.items()) > 4

    def _visit_text(self, kind: object, command: Node) -> None:
        scene = self._scene
        if kind in (_COMMENT, _COMMENT_ROW):
            self._comments.append(command.at("parameters", 0).text.strip())
        elif kind == _CHOICES:
            labels = self._choices[str(command.peek("indent"))] = {}
            key, note = scene.next_id("choice"), self._take_note()
            for index, node in enumerate(command.at("parameters", 0).items()):
                if (label := scene.translate_label(node, f"{key}.{index + 1}", LineKind.CHOICE, note)) is not None:
                    labels[str(index)] = label
        elif kind == _CHOICE_BRANCH and (copy := command.at("parameters", 1)).text:
            labels = self._choices.get(str(command.peek("indent")), {})
            scene.document.replace_string(copy, labels.get(str(command.at("parameters", 0).value)))
        elif kind == _SET_NAME:
            scene.translate_actor_name(command.at("parameters", 1))
        elif kind == _SET_NICKNAME:
            note = RECORD_FIELDS["actors"]["nickname"]
            scene.translate_label(command.at("parameters", 1), scene.next_id("nickname"), LineKind.INTERFACE, note)
        elif kind == _SET_PROFILE:
            note = RECORD_FIELDS["actors"]["profile"]
            translate_help(scene, command.at("parameters", 1), scene.next_id("profile"), note)

    def _visit_code(self, kind: object, command: Node) -> None:
        if kind not in (_CONDITION, _SET_VARIABLE, _SCRIPT, _SCRIPT_ROW, _MV_PLUGIN, _MZ_PLUGIN):
            return
        scene, parameters = self._scene, command.at("parameters")
        first = parameters.at(0)
        if kind == _CONDITION and (first.value, parameters.at(2).value) == (4, 1):
            scene.game.name_comparisons.append((scene, parameters.at(3)))
        elif kind == _CONDITION and first.value == 12:
            code.visit_script(scene, parameters.at(1))
        elif kind == _SET_VARIABLE and parameters.at(3).value == 4:
            code.visit_variable(scene, first.value, parameters.at(4))
        elif kind in (_SCRIPT, _SCRIPT_ROW):
            code.visit_script(scene, first)
        elif kind == _MV_PLUGIN:
            code.visit_mv_command(scene, first)
        elif kind == _MZ_PLUGIN:
            code.visit_mz_command(scene, first.text, parameters.at(3))

    def _take_note(self) -> str | None:
        """The comments since the last text, without the tags that plugins read."""
        note = " ".join(row for row in self._comments if row and not row.startswith("<"))
        self._comments.clear()
        return note[:_NOTE_CHARACTERS] if any(map(str.isalpha, note)) else None


def _runs(commands: Sequence[Node]) -> Iterator[tuple[object, list[Node]]]:
    """Neighbouring commands of one kind. A row that holds no string is of no kind, and is never rewritten."""

    def kind(command: Node) -> object:
        number = command.peek("code")
        is_row = number in (_MESSAGE_ROW, _SCROLL_ROW)
        return None if is_row and not isinstance(command.at("parameters", 0).value, str) else number

    return ((number, list(run)) for number, run in groupby(commands, kind))

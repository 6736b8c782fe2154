"""The command lists of maps, common events and troops."""

from collections.abc import Sequence

from rentl_core.formats.rpgmaker import code
from rentl_core.formats.rpgmaker.choices import translate_choices
from rentl_core.formats.rpgmaker.data import DataFile, Node, numbered
from rentl_core.formats.rpgmaker.database import RECORD_FIELDS, translate_help
from rentl_core.formats.rpgmaker.engines import MV, MZ
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.rpgmaker.messages import visit_message, visit_scrolling_text
from rentl_core.formats.surroundings import pixels

_MESSAGE, _MESSAGE_ROW, _SCROLL_ROW = 101, 401, 405
_CHOICES, _CHOICE_BRANCH, _CANCEL_BRANCH, _CHOICES_END = 102, 402, 403, 404
_COMMENT, _COMMENT_ROW = 108, 408
_CONDITION, _SET_VARIABLE = 111, 122
_SET_NAME, _SET_NICKNAME, _SET_PROFILE = 320, 324, 325
_SCRIPT, _SCRIPT_ROW, _MV_PLUGIN, _MZ_PLUGIN = 355, 655, 356, 357
_NOTE_CHARACTERS = 200


def visit_map(game: Game, file: DataFile, root: Node) -> None:
    scene = Scene(game, file, "places", file.stem)
    scene.translate_label(root.at("displayName"), "displayName", "The name of a place.")
    code.visit_note(scene, root.at("note"))
    _visit_paged(game, file, f"{file.stem}/event", root.at("events"))


def visit_troops(game: Game, file: DataFile, root: Node) -> None:
    _visit_paged(game, file, f"{file.stem}/", root)


def visit_common_events(game: Game, file: DataFile, root: Node) -> None:
    for number, event in enumerate(root.items()):
        _Page(Scene(game, file, f"{file.stem}/{number}", f"{file.stem}/{number}")).visit(event.at("list").items())


def follow_renamed_actors(game: Game) -> None:
    """Call last: any event may be the one that gives an actor the name that another compares with."""
    for scene, node in game.name_comparisons:
        if node.text in game.given_names:
            scene.file.set_text(node, game.given_names[node.text])
        elif game.markup.has_words(node.text):
            reason = "A name that the player types is compared with it, perhaps as a password."
            scene.skip(node.text, reason)


def _visit_paged(game: Game, file: DataFile, prefix: str, events: Node) -> None:
    for number, event in numbered(events):
        scene_id = f"{prefix}{number}"
        for page_number, page in enumerate(event.at("pages").items(), 1):
            _Page(Scene(game, file, scene_id, f"{scene_id}/page{page_number}")).visit(page.at("list").items())
        code.visit_note(Scene(game, file, scene_id, scene_id), event.at("note"))


class _Page:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._comments: list[str] = []
        self._choices: dict[str, dict[str, tuple[str, str]]] = {}
        """Each label before and after, by its index. By indent, since choices nest."""

    def visit(self, commands: Sequence[Node]) -> None:
        header = None
        game = self._scene.game
        for kind, run in _runs(commands, header_holds_text=game.engine.header_holds_text):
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
            if game.engine is MV and header is not None and len(header.items()) > 4:
                game.engine = MZ

    def _visit_text(self, kind: object, command: Node) -> None:
        scene = self._scene
        if kind in (_COMMENT, _COMMENT_ROW):
            self._comments.append(command.at("parameters", 0).text.strip())
        elif kind == _CHOICES:
            nodes = command.at("parameters", 0).items()
            labels = zip((node.text for node in nodes), translate_choices(scene, nodes, self._take_note()), strict=True)
            self._choices[str(command.peek("indent"))] = {str(index): pair for index, pair in enumerate(labels)}
        elif kind == _CHOICE_BRANCH and (copy := command.at("parameters", 1)).text:
            labels = self._choices.get(str(command.peek("indent")), {})
            before, after = labels.get(str(command.at("parameters", 0).value), (copy.text, copy.text))
            scene.file.set_text(copy, None if before == after else after)
            scene.lead_in = f'Follows the choice "{scene.game.markup.plain(before).strip()}".'
        elif kind in (_CANCEL_BRANCH, _CHOICES_END):
            scene.lead_in = None
        elif kind == _SET_NAME:
            scene.translate_actor_name(command.at("parameters", 1))
        elif kind == _SET_NICKNAME:
            note = RECORD_FIELDS["actors"]["nickname"]
            scene.translate_label(command.at("parameters", 1), scene.next_id("nickname"), note)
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
            if first.text.startswith("MessageWidth "):
                scene.message_pixels = pixels(first.text.partition(" ")[2])
        elif kind == _MZ_PLUGIN:
            code.visit_mz_command(scene, first.text, parameters.at(3))

    def _take_note(self) -> str | None:
        """The comments since the last text, without the tags that plugins read."""
        note = " ".join(row for row in self._comments if row and not row.startswith("<"))
        self._comments.clear()
        return note[:_NOTE_CHARACTERS] if any(map(str.isalpha, note)) else None


def _runs(commands: Sequence[Node], *, header_holds_text: bool) -> list[tuple[object, list[Node]]]:
    """Neighbouring commands of one kind. A row that holds no string is of no kind, and is never rewritten."""
    runs: list[tuple[object, list[Node]]] = []
    for command in commands:
        kind = command.peek("code")
        opens = header_holds_text and kind == _MESSAGE
        kind = _MESSAGE_ROW if opens else kind
        if kind in (_MESSAGE_ROW, _SCROLL_ROW) and not isinstance(command.at("parameters", 0).value, str):
            kind = None
        if runs and runs[-1][0] == kind and not opens:
            runs[-1][1].append(command)
        else:
            runs.append((kind, [command]))
    return runs

"""Text inside scripts, plugin commands and notes. Code may compare it, so it is translated only on request."""

import re
from collections.abc import Iterator

from rentl_core.files.errors import BadFile
from rentl_core.files.splicing import splice
from rentl_core.formats.json_spans import Node, literal, parse
from rentl_core.formats.prose import holds_prose, uses_latin
from rentl_core.formats.rpgmaker.game import Scene
from rentl_core.formats.walking import one_row
from rentl_schemas.lines import LineKind

_COMMENT_OR_STRING = re.compile(r"""//.*|/\*.*?(?:\*/|$)|(?P<quote>["'`])(?P<body>(?:\\.|(?!\1)[^\\])*+)(?P<end>\1)?""")
_ESCAPE = re.compile(r"\\(?:u\{([0-9A-Fa-f]{1,5})\}|u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
_NOTE_TAG = re.compile(r"<([^<>:]+):([^<>]*)>")
_NOTE_BLOCK = re.compile(r"<([^<>:/]+)>([^<>]+)</\1>")
_NO_BREAK_SPACE = "\u00a0"


def visit_script(scene: Scene, node: Node) -> None:
    if any(re.search(pattern, node.text) for pattern in scene.game.options.scripts):
        _translate_strings(scene, node)
    elif _script_holds_prose(scene, node.text):
        _skip(scene, node.text, "a script", "add a pattern that matches it to the option `scripts`")


def visit_variable(scene: Scene, number: object, node: Node) -> None:
    if number in scene.game.options.variables:
        _translate_strings(scene, node)
    elif _script_holds_prose(scene, node.text):
        _skip(scene, node.text, f"the value of variable {number}", f"add {number} to the option `variables`")


def visit_mv_command(scene: Scene, node: Node) -> None:
    patterns = scene.game.options.plugin_commands
    match = next(filter(None, (re.search(pattern, node.text) for pattern in patterns)), None)
    if match is None:
        if holds_prose(node.text.partition(" ")[2], scene.game.source_language):
            _skip(scene, node.text, "a plugin command", "add a pattern for it to the option `plugin_commands`")
        return
    replacements: list[tuple[int, int, str]] = []
    reached = 0
    for group in range(1, match.re.groups + 1) or [0]:
        start, end = match.span(group)
        if start < reached:
            continue
        reached = end
        if (translation := _offer(scene, node, "plugin", match[group])) is not None:
            # The engine splits the command at spaces. Where the source has one, its plugin joins the pieces again.
            text = one_row(translation) if " " in match[group] else one_row(translation).replace(" ", _NO_BREAK_SPACE)
            replacements.append((start, end, text if '"' in match[group] else text.replace('"', "”")))
    scene.document.replace_string(node, splice(node.text, replacements))


def visit_mz_command(scene: Scene, plugin: str, arguments: Node) -> None:
    for start, end, text in _arguments(scene, plugin, "", arguments, arguments):
        scene.document.replace(start, end, text)


def visit_note(scene: Scene, node: Node) -> None:
    replacements: list[tuple[int, int, str]] = []
    for tag in (*_NOTE_TAG.finditer(node.text), *_NOTE_BLOCK.finditer(node.text)):
        if tag[1] not in scene.game.options.note_tags:
            if holds_prose(tag[2], scene.game.source_language):
                _skip(scene, tag[0], "a note tag", f'add "{tag[1]}" to the option `note_tags`')
        elif (translation := _offer(scene, node, "note", tag[2])) is not None:
            replacements.append((*tag.span(2), translation.replace("<", "＜").replace(">", "＞")))
    scene.document.replace_string(node, splice(node.text, replacements))


def _arguments(scene: Scene, plugin: str, key: str, node: Node, place: Node) -> Iterator[tuple[int, int, str]]:
    """Replacements in the node's own document. MZ stores a list or a structure as JSON inside a string."""
    for name, member in node.members():
        yield from _arguments(scene, plugin, name, member, place)
    for item in node.items():
        yield from _arguments(scene, plugin, key, item, place)
    text = None
    # A string that was itself unpacked from a string is a note, and holds nothing but text.
    if node.start > 0 and (inner := _inner_json(node.text)):
        text = splice(node.text, _arguments(scene, plugin, key, inner, place))
    elif f"{plugin}.{key}" in scene.game.options.plugin_arguments:
        text = _offer(scene, place, "plugin", node.text)
    elif holds_prose(node.text, scene.game.source_language):
        _skip(scene, node.text, "a plugin's argument", f'add "{plugin}.{key}" to the option `plugin_arguments`')
    if text is not None and text != node.text:
        yield node.start, node.end, literal(text)


def _inner_json(text: str) -> Node | None:
    try:
        return parse(text, "") if text.startswith(("{", "[", '"')) else None
    except BadFile:
        return None


def _strings(script: str) -> list[re.Match[str]]:
    return [match for match in _COMMENT_OR_STRING.finditer(script) if match["quote"]]


def _is_prose(scene: Scene, script: str, string: str) -> bool:
    shown = "$gameMessage.add" in script and uses_latin(scene.game.source_language) and any(map(str.isalpha, string))
    return shown or holds_prose(string, scene.game.source_language)


def _script_holds_prose(scene: Scene, script: str) -> bool:
    return any(_is_prose(scene, script, _unescaped(string["body"])) for string in _strings(script))


def _translate_strings(scene: Scene, node: Node) -> None:
    replacements: list[tuple[int, int, str]] = []
    strings = _strings(node.text)
    for string in strings:
        text = _unescaped(string["body"])
        # Beside other strings, one that does not read as prose is likely a key or a file's name.
        if len(strings) > 1 and not _is_prose(scene, node.text, text):
            continue
        if not string["end"] or (string["quote"] == "`" and "${" in string["body"]):
            scene.document.skip(scene.place, string[0], "This string holds code, or does not end on its row.")
        elif (translation := _offer(scene, node, "script", text)) is not None:
            replacements.append((*string.span("body"), _escaped(translation, string["quote"])))
    scene.document.replace_string(node, splice(node.text, replacements))


def _unescaped(body: str) -> str:
    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else _CONTROLS.get(escape[4], escape[4])

    # Two escapes in a row may be the halves of one character.
    return _ESCAPE.sub(character, body).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped(text: str, quote: str) -> str:
    body = literal(text)[1:-1].replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    if quote == '"':
        return body
    body = body.replace('\\"', '"').replace(quote, "\\" + quote)
    return body.replace("${", "\\${") if quote == "`" else body


def _offer(scene: Scene, node: Node, noun: str, text: str) -> str | None:
    if not scene.game.markup.has_words(text):
        return None
    return scene.offer(node, scene.next_id(noun), text, LineKind.DIALOGUE)


def _skip(scene: Scene, text: str, where: str, remedy: str) -> None:
    scene.document.skip(scene.place, text, f"Source-language text is left in {where}. To translate it, {remedy}.")

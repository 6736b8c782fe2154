"""Text inside scripts, plugins' settings and notes. Code may compare it, so it is translated only on request."""

import re
from collections.abc import Callable
from functools import partial

from rentl_core.files.errors import BadFile
from rentl_core.files.splicing import splice
from rentl_core.formats import json_spans
from rentl_core.formats.prose import holds_prose, uses_latin
from rentl_core.formats.rpgmaker.data import Node
from rentl_core.formats.rpgmaker.game import Scene
from rentl_core.formats.walking import one_row
from rentl_schemas.lines import LineKind

_NOTE_TAG = re.compile(r"<([^<>:]+):([^<>]*)>")
_NOTE_BLOCK = re.compile(r"<([^<>:/]+)>([^<>]+)</\1>")
_NO_BREAK_SPACE = "\u00a0"
_WORDS_OF_A_KEY = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+")
_FILE_WORD = re.compile(
    r"pic(?:ture)?s?|images?|img|face|graphics?|sprite|battler|bust|portrait|file(?:name)?|font|bg[ms]?|se|sound|voice|"
    r"movie|.*(?:画像|ピクチャ|立ち?絵|顔|グラ|ファイル|効果音|背景|ボイス|フォント|图片|圖片|立绘|이미지).*",
    re.IGNORECASE,
)
_TEXT_WORD = re.compile(
    r"text|name|label|command|message|msg|title|caption|hint|help|desc(?:ription)?|terms?|vocab|ok|cancel|yes|no|"
    r".*(?:テキスト|説明|メッセージ|用語).*",
    re.IGNORECASE,
)
_FILE_ENDING = re.compile(r"\.(?:png|jpe?g|webp|ogg|m4a|wav|mp[34]|webm|[to]tf|woff)\s*$", re.IGNORECASE)
_CODE = re.compile(r";\s*$|\bthis\.|\$(?:game|data)[A-Z]|\bfunction\s*\(", re.MULTILINE)
_WORD = re.compile(r"\b(?!true|false|null)[^\W\d_]{2}", re.IGNORECASE)

_Translate = Callable[[str, str], str | None]
"""From a key and its text to the translation."""


def visit_script(scene: Scene, node: Node) -> None:
    scene.file.set_text(node, script_row(scene, node, node.text))


def script_row(scene: Scene, place: Node, row: str) -> str:
    if any(re.search(pattern, row) for pattern in scene.game.options.scripts):
        return _with_strings_translated(scene, place, row)
    if strings := _prose_in(scene, row):
        _skip(scene, row.strip(), "a script", "add a pattern that matches it to the option `scripts`", *strings)
    return row


def visit_variable(scene: Scene, number: object, node: Node) -> None:
    if number in scene.game.options.variables:
        scene.file.set_text(node, _with_strings_translated(scene, node, node.text))
    elif strings := _prose_in(scene, node.text):
        remedy = f"add {number} to the option `variables`"
        _skip(scene, node.text, f"the value of variable {number}", remedy, *strings)


def visit_mv_command(scene: Scene, node: Node) -> None:
    patterns = scene.game.options.plugin_commands
    match = next(filter(None, (re.search(pattern, node.text) for pattern in patterns)), None)
    if match is None:
        arguments, language = node.text.partition(" ")[2], scene.game.source_language
        if holds_prose(arguments, language):
            words = [word for word in arguments.split(" ") if holds_prose(word, language)] or [arguments]
            _skip(scene, node.text, "a plugin command", "add a pattern for it to the option `plugin_commands`", *words)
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
    scene.file.set_text(node, splice(node.text, replacements))


def visit_mz_command(scene: Scene, plugin: str, arguments: Node) -> None:
    def translate(key: str, text: str) -> str | None:
        if f"{plugin}.{key}" in scene.game.options.plugin_arguments:
            return _offer(scene, arguments, "plugin", text)
        if holds_prose(text, scene.game.source_language):
            remedy = f'add "{plugin}.{key}" to the option `plugin_arguments`'
            _skip(scene, text, "a plugin's argument", remedy, text, key=key)
        return None

    _visit_values(arguments, "", translate, scene.file.set_text)


def visit_parameters(scene: Scene, plugin: str, parameters: Node, *, can_change: bool) -> None:
    def translate(key: str, text: str) -> str | None:
        is_named = f"{plugin}.{key}" in scene.game.options.plugin_parameters
        if is_named and can_change and scene.game.markup.has_words(text):
            note = f'The setting "{key}" of the plugin {plugin}.'
            new = scene.offer(parameters, scene.next_id(f"{key}/"), text, LineKind.INTERFACE, note=note)
            return new if new is None or "\n" in text else one_row(new)
        if _WORD.search(text) and (is_named or _may_be_shown(scene, key, text)):
            remedy = f'add "{plugin}.{key}" to the option `plugin_parameters`'
            remedy += "" if can_change else ", and make the game's folder the input"
            _skip(scene, text, "a plugin's parameter", remedy, text, key=key)
        return None

    _visit_values(parameters, "", translate, scene.file.set_text)


def visit_note(scene: Scene, node: Node) -> None:
    replacements: list[tuple[int, int, str]] = []
    for tag in (*_NOTE_TAG.finditer(node.text), *_NOTE_BLOCK.finditer(node.text)):
        if tag[1] not in scene.game.options.note_tags:
            if holds_prose(tag[2], scene.game.source_language):
                _skip(scene, tag[0], "a note tag", f'add "{tag[1]}" to the option `note_tags`', tag[2], key=tag[1])
        elif (translation := _offer(scene, node, "note", tag[2])) is not None:
            replacements.append((*tag.span(2), translation.replace("<", "＜").replace(">", "＞")))
    scene.file.set_text(node, splice(node.text, replacements))


def _prose_in(scene: Scene, script: str) -> list[str]:
    language = scene.game.engine.scripts
    return [text for text in map(language.text_of, language.strings(script)) if _is_prose(scene, script, text)]


def _with_strings_translated(scene: Scene, place: Node, script: str) -> str:
    language = scene.game.engine.scripts
    replacements: list[tuple[int, int, str]] = []
    strings = language.strings(script)
    for string in strings:
        text = language.text_of(string)
        # Beside other strings, one that does not read as prose is likely a key or a file's name.
        if len(strings) > 1 and not _is_prose(scene, script, text):
            continue
        if not string["end"] or language.holds_code(string):
            scene.skip(string[0], "This string holds code, or does not end on its row.")
        elif (translation := _offer(scene, place, "script", text)) is not None:
            replacements.append((*string.span("body"), language.body_for(translation, string["quote"])))
    return splice(script, replacements)


def _visit_values(node: Node, key: str, translate: _Translate, put: Callable[[Node, str], None]) -> None:
    """The editor stores a list, a structure or a text of several rows as JSON inside a string."""
    for name, member in node.members():
        _visit_values(member, name, translate, put)
    for item in node.items():
        _visit_values(item, key, translate, put)
    # A string that was itself unpacked from a string holds nothing but text.
    if node.start > 0 and (inner := _inner_json(node.text)):
        replacements: list[tuple[int, int, str]] = []
        _visit_values(inner, key, translate, partial(_collect, replacements))
        text = splice(node.text, replacements)
    else:
        text = translate(key, node.text) if node.text else None
    if text is not None and text != node.text:
        put(node, text)


def _collect(replacements: list[tuple[int, int, str]], node: Node, text: str) -> None:
    assert isinstance(node, json_spans.Node)
    replacements.append((node.start, node.end, json_spans.literal(text)))


def _inner_json(text: str) -> Node | None:
    try:
        return json_spans.parse(text, "") if text.startswith(("{", "[", '"')) else None
    except BadFile:
        return None


def _is_prose(scene: Scene, script: str, string: str) -> bool:
    game = scene.game
    shown = game.engine.scripts.shows(script, string) and uses_latin(game.source_language)
    return (shown and any(map(str.isalpha, string))) or holds_prose(string, game.source_language)


def _may_be_shown(scene: Scene, key: str, text: str) -> bool:
    """Nothing marks a parameter as text, and one word such as "Cancel" does not read as prose."""
    if _CODE.search(text):
        return bool(_prose_in(scene, text))
    words = _WORDS_OF_A_KEY.findall(key)
    is_worded = any(map(_TEXT_WORD.fullmatch, words[-2:])) and not any(map(_FILE_WORD.fullmatch, words))
    return is_worded or holds_prose(text, scene.game.source_language)


def _offer(scene: Scene, node: Node, noun: str, text: str) -> str | None:
    if not scene.game.markup.has_words(text):
        return None
    return scene.offer(node, scene.next_id(noun), text, LineKind.DIALOGUE)


def _skip(scene: Scene, shown: str, where: str, remedy: str, *texts: str, key: str = "") -> None:
    """`texts` are the pieces that could be translated, and `key` is what the game calls them."""
    words = [word for word in _WORDS_OF_A_KEY.findall(key) if word.lower() != "name"]
    is_for_files = any(map(_FILE_WORD.fullmatch, words)) and not any(map(_TEXT_WORD.fullmatch, words))
    names = [text.strip().partition(",")[0].rpartition("/")[2] for text in texts]
    if is_for_files or all(scene.game.is_asset(name) or _FILE_ENDING.search(name) for name in names):
        scene.skip(
            shown, f"This seems to name a file in {where}. Leave it: the game would not find it by another name."
        )
    else:
        caution = "unless the game uses it as a file's name or compares it"
        scene.skip(shown, f"Source-language text is left in {where}. If players read it, {remedy}, {caution}.")

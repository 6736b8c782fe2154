"""`Scripts`: the game's Ruby code. The constants of `Vocab` are translated, and other text is listed."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace

from rentl_core.files.limits import MEGABYTE
from rentl_core.formats.rpgmaker.code import script_row
from rentl_core.formats.rpgmaker.engines import VX_ACE
from rentl_core.formats.rpgmaker.game import Game, Scene
from rentl_core.formats.rpgmaker.literals import RUBY
from rentl_core.formats.rpgmaker.rgss.marshal import Ruby
from rentl_core.formats.rpgmaker.rgss.nodes import RubyFile, RubyNode
from rentl_core.formats.walking import one_row
from rentl_schemas.lines import LineKind

_LARGEST_SCRIPT = 16 * MEGABYTE
_VOCAB = re.compile(r"(\s*)module\s+Vocab\b")
_CONSTANT = re.compile(r"""\s*([A-Z]\w*)\s*=\s*(?=["'])""")
_RESIZE = re.compile(r"^\s*Graphics\.resize_screen[( ]\s*([0-9]{3,4})\s*,", re.MULTILINE)
_ARGUMENTS = {
    r"(?:Actor|Enemy)(?:Recovery|Gain|Loss|Drain)": "a name, a statistic such as HP, and an amount",
    r"(?:Actor|Enemy)Damage": "a name and an amount",
    r"LevelUp": "a name, the word for level, and a number",
    r"UseItem": "a name and an item",
    r"Buff\w+|Debuff\w+": "a name and a statistic",
}


def code_of(script: RubyNode) -> str | None:
    """None if it cannot be unpacked. A byte that is not UTF-8 comes back the same."""
    packed, inflater = script.at(2).raw, zlib.decompressobj()
    try:
        code = inflater.decompress(packed.data if isinstance(packed, Ruby) else b"", _LARGEST_SCRIPT)
    except zlib.error:
        return None
    return code.decode(errors="surrogateescape") if inflater.eof else None


def visit_scripts(game: Game, file: RubyFile) -> None:
    root = file.root()
    vocab = Scene(game, file, f"{file.stem}/Vocab", f"{file.stem}/Vocab")
    for number, script in enumerate(root.items() if root else ()):
        place = f"{file.stem}/{number}:{script.at(1).text}"
        scene = Scene(game, file, place, place)
        if (code := code_of(script)) is None:
            scene.skip("", f"The script is damaged, encrypted, or larger than {_LARGEST_SCRIPT // MEGABYTE} MB.")
            continue
        if game.engine is VX_ACE and (resized := _RESIZE.search(code)):
            game.screen_pixels = int(resized[1])
        new = "\n".join(_rows(scene, vocab, script, code))
        if new != code and isinstance(packed := script.at(2).raw, Ruby):
            script.at(2).put(replace(packed, data=zlib.compress(new.encode(errors="surrogateescape"))))


def _rows(scene: Scene, vocab: Scene, script: RubyNode, code: str) -> Iterator[str]:
    vocab_end, in_comment = None, False
    for row in code.split("\n"):
        in_comment = not row.startswith("=end") if in_comment else row.startswith("=begin")
        if opening := not in_comment and _VOCAB.match(row):
            vocab_end = opening[1] + "end"
        elif vocab_end and row.partition("#")[0].rstrip() == vocab_end:
            vocab_end = None
        if in_comment or not ('"' in row or "'" in row):
            yield row
        elif vocab_end and (translated := _vocab_row(vocab, script, row)):
            yield translated
        else:
            yield script_row(scene, script, row)


def _vocab_row(scene: Scene, script: RubyNode, row: str) -> str | None:
    """None unless the row sets a constant to one plain string."""
    constant, strings = _CONSTANT.match(row), RUBY.strings(row)
    if not constant or len(strings) != 1 or not (string := strings[0])["end"] or RUBY.holds_code(string):
        return None
    name, text = constant[1], RUBY.text_of(string)
    arguments = next((meaning for names, meaning in _ARGUMENTS.items() if re.fullmatch(names, name)), None)
    scene.lead_in = arguments and f"The game fills in {arguments}, in that order."
    note = f"The system's text for {name}."
    new = scene.offer(script, scene.next_id(f"{name}/"), text, LineKind.INTERFACE, note=note, markup="rgss_vocab")
    if new is None:
        return row
    body = RUBY.body_for(new if "\n" in text else one_row(new), string["quote"])
    return row[: string.start("body")] + body + row[string.end("body") :]

"""Ren'Py games for tests, and the real engine."""

import json
import os
import pickle
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy import RenpyFormat
from rentl_core.formats.renpy.engine import Engine
from rentl_schemas.config.project import FormatsConfig
from tests.support.programs import require_program

SAMPLES = Path("/usr/share/games/renpy")
# Ren'Py 8.0 builds syntax trees whose nodes end before they start, which Python 3.11 refuses.
_LAUNCHER = """
import ast, builtins, runpy, sys
compile_strictly = builtins.compile
def compile_leniently(tree, *arguments, **keywords):
    for node in ast.walk(tree) if isinstance(tree, ast.AST) else ():
        if hasattr(node, "lineno"):
            node.end_lineno, node.end_col_offset = node.lineno, getattr(node, "col_offset", 0)
    return compile_strictly(tree, *arguments, **keywords)
builtins.compile = compile_leniently
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
_LISTER = """
init python:
    def list_lines():
        import json, os
        renpy.arguments.takes_no_arguments()
        translator = renpy.game.script.translator
        def said(node):
            return [each.what for each in node.block if isinstance(each, renpy.ast.Say)]
        listing = dict(
            source={key: said(node) for key, node in translator.default_translates.items()
                    if node.filename.startswith("game/") and said(node)},
            german={key: said(node) for (key, language), node in translator.language_translates.items()
                    if language == "german"},
            strings=translator.strings["german"].translations,
            marked=[each.text for each in renpy.translation.scanstrings.scan() if not each.common and not each.comment],
        )
        with open(os.path.join(config.basedir, "lines.json"), "w") as file:
            json.dump(listing, file)
        return False
    renpy.arguments.register_command("list_lines", list_lines)
"""
# Debian's build reads compiled scripts, but writes none.
_COMPILER = """
python early hide:
    import os
    from renpy.compat.pickle import dumps
    script = renpy.game.script
    add_identifiers = script.static_transforms
    def add_identifiers_and_save(nodes):
        header = dict(version=renpy.script_version, key="unlocked")
        slots = [dumps((header, nodes))]
        add_identifiers(nodes)
        slots.append(dumps((header, nodes)))
        if nodes and nodes[0].filename.startswith("game/") and "list_lines" not in nodes[0].filename:
            path = os.path.join(renpy.config.basedir, "compiled", nodes[0].filename[len("game/"):] + "c")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                script.write_rpyc_header(file)
                for number, data in enumerate(slots, 1):
                    script.write_rpyc_data(file, number, data)
                script.write_rpyc_md5(file, bytes(16))
    script.static_transforms = add_identifiers_and_save
"""


def renpy_format(languages=("de",), speaker_names="translate", **options):
    settings = FormatsConfig(input_format="renpy", output_format="renpy", speaker_names=speaker_names, options=options)
    return RenpyFormat(settings, "en", list(languages))


def as_files(contents):
    return [SourceFile(name, data.encode() if isinstance(data, str) else data) for name, data in contents.items()]


def read(contents, *languages, **settings):
    return renpy_format(languages or ["de"], **settings).read(as_files(contents))


def written(contents, language, by_text, **settings):
    format_, files = renpy_format([language], **settings), as_files(contents)
    translations = {line.line_id: by_text[line.text] for line in format_.read(files).lines if line.text in by_text}
    return {file.name: file.data.decode("utf-8-sig") for file in format_.write(files, language, translations).files}


def files_in(folder, pattern="*.rpy"):
    return [
        SourceFile(path.relative_to(folder).as_posix(), path.read_bytes()) for path in sorted(folder.rglob(pattern))
    ]


def archive(members, key=0xDEADBEEF, protocol=2):
    """An RPA-3.0, or with no key an RPA-2.0."""
    start = 34 if key else 25
    body, index = b"", {}
    for name, data in members.items():
        index[name] = [((start + len(body)) ^ key, len(data) ^ key, b"")]
        body += data
    header = b"RPA-3.0 %016x %08x\n" % (start + len(body), key) if key else b"RPA-2.0 %016x\n" % (start + len(body))
    return header + body + zlib.compress(pickle.dumps(index, protocol))


def node(kind, *arguments, **fields):
    """Pickles as the engine's object of that name would, though under this module's."""
    made = globals().setdefault(kind, type(kind, (), {"__module__": __name__, "__reduce__": lambda self: self.parts}))()
    made.parts = type(made), arguments, (None, fields)
    return made


def say(identifier, what, who=None, language=None, **fields):
    """As from Ren'Py 8.4, which leaves out fields that have their default."""
    given = {"who": who, "language": language}
    return node("TranslateSay", identifier=identifier, what=what, **{k: v for k, v in given.items() if v}, **fields)


def compiled(*nodes, pickled=None):
    data = zlib.compress(pickled or pickle.dumps(({}, list(nodes)), 2))
    return b"RENPY RPC2" + struct.pack("<9I", 1, 46, len(data), 2, 46, len(data), 0, 0, 0) + data


def save(folder, files):
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.data)


def engine_command():
    """Debian's package, which runs on the system's Python."""
    return ["/usr/bin/python3", "-c", _LAUNCHER, require_program("renpy", "/usr/games")]


def engine_in(workspace):
    return Engine(engine_command(), workspace, 240)


def run_engine(base, *arguments):
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy", "SDL_VIDEODRIVER": "dummy", "HOME": str(base)}
    command = [*engine_command(), str(base), *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=240)


def copy_of_sample(name, target):
    """One of Debian's games, without its translations."""
    require_program(f"renpy-{name}.sh", SAMPLES)
    return shutil.copytree(SAMPLES / name, target, ignore=shutil.ignore_patterns("tl"), ignore_dangling_symlinks=True)


def pack(base):
    """Leaves only an archive of the scripts that `engines_lines` compiled."""
    for source in (base / "game").rglob("*.rpy"):
        source.unlink()
    (base / "game" / "scripts.rpa").write_bytes(
        archive({f.name: f.data for f in files_in(base / "compiled", "*.rpyc")})
    )


def engines_lines(base: Path):
    """It also leaves the game's scripts in the folder `compiled`."""
    helper = base / "game" / "000_list_lines.rpy"
    helper.write_text(_COMPILER + _LISTER, encoding="utf-8")
    done = run_engine(base, "list_lines")
    helper.unlink()
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((base / "lines.json").read_bytes())

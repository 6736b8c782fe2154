"""Ren'Py games for tests, and the real engine."""

import json
import os
import subprocess
from pathlib import Path

from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy import RenpyFormat
from rentl_schemas.config.project import FormatsConfig
from tests.support.programs import require_program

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
        )
        with open(os.path.join(config.basedir, "lines.json"), "w") as file:
            json.dump(listing, file)
        return False
    renpy.arguments.register_command("list_lines", list_lines)
"""


def renpy_format(languages=("de",), speaker_names="translate", **options):
    settings = FormatsConfig(input_format="renpy", output_format="renpy", speaker_names=speaker_names, options=options)
    return RenpyFormat(settings, "en", list(languages))


def files_in(folder):
    return [
        SourceFile(path.relative_to(folder).as_posix(), path.read_bytes()) for path in sorted(folder.rglob("*.rpy"))
    ]


def save(folder, files):
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.data)


def engine_command():
    """Debian's package, which runs on the system's Python."""
    return ["/usr/bin/python3", "-c", _LAUNCHER, require_program("renpy", "/usr/games")]


def run_engine(base, *arguments):
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [*engine_command(), str(base), *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=240)


def engines_lines(base: Path):
    (base / "game" / "list_lines.rpy").write_text(_LISTER, encoding="utf-8")
    done = run_engine(base, "list_lines")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((base / "lines.json").read_bytes())

"""The font that the engine draws with, which scripts name by its family."""

import io
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rentl_core.formats.base import SourceFile
from rentl_core.formats.rpgmaker.literals import RUBY
from rentl_core.formats.rpgmaker.rgss.marshal import ARRAY, STRING, Ruby, dump, load

_DEFAULT_NAME = re.compile(r"^\s*Font\.default_name\s*=(.*)", re.MULTILINE)
_SCRIPT = """\
Font.default_name = ['{family}', *Font.default_name]
# The game's own scripts must not change it back.
def Font.default_name=(name)
end
"""


def family_of(font: SourceFile) -> str | None:
    from fontTools import ttLib  # pyright: ignore[reportMissingTypeStubs]  # Slow to import, and seldom needed.

    try:
        tables: Any = ttLib.TTFont(io.BytesIO(font.data), fontNumber=0, lazy=True)
        return tables["name"].getDebugName(1)
    except Exception:  # fontTools lets errors of any type out of a damaged file.
        return None


def family_named_in(scripts: Iterable[str], stock: str | None) -> str | None:
    """The first choice of the last script that sets one. None if it is worked out by code."""
    settings = [setting for code in scripts for setting in _DEFAULT_NAME.findall(code)]
    return next(map(RUBY.text_of, RUBY.strings(settings[-1])), None) if settings else stock


def with_font_script(scripts: SourceFile, family: str) -> bytes:
    root = load(scripts.data, scripts.name)
    assert isinstance(root, Ruby)
    code = _SCRIPT.format(family=RUBY.body_for(family, "'"))
    title = Ruby(STRING, b"Translation font")
    script = Ruby(ARRAY, items=[1, title, Ruby(STRING, zlib.compress(code.encode()))])
    return dump(replace(root, items=[script, *root.items]))

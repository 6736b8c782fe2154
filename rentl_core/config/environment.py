"""A project's variables. Reading them changes nothing in the process, so projects can share one."""

import codecs
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from rentl_core.errors import ConfigError
from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes

ENV_FILES = (".env", ".env.local")


class Variables(NamedTuple):
    values: dict[str, str]
    notices: list[str]


def read_environment(folder: Path, wanted: Iterable[str] = ()) -> Variables:
    """The process wins over `.env`, and that over `.env.local`, unless it only holds `init`'s empty placeholder."""
    values: dict[str, str] = {}
    notices: list[str] = []
    # Not `exists`: many people call their virtual environment .env.
    for path in filter(Path.is_file, (folder / name for name in ENV_FILES)):
        found = read_env_file(path)
        values |= {name: value for name, value in found.values.items() if not values.get(name)}
        notices += found.notices
    # Windows finds a variable in any case, which a copy of os.environ would not.
    respelt = {name: os.environ[name] for name in wanted if name in os.environ}
    return Variables({**values, **os.environ, **respelt}, notices)


def read_env_file(path: Path) -> Variables:
    """Values are literal: `$` refers to nothing."""
    found = Variables({}, [])
    for binding in parse_stream(io.StringIO(_text_of(path), newline=None)):
        if binding.key and binding.key.isidentifier() and binding.value is not None:
            found.values[binding.key] = binding.value.strip()
        elif binding.key or binding.error:
            text = binding.original.string
            row = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            found.notices.append(f"{path.name}, line {row} is passed over: write it as NAME=value.")
    return found


def _text_of(path: Path) -> str:
    try:
        data = read_bytes(path)
        if b"\0" in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            # `>>` in Windows PowerShell appends UTF-16 to a file that began as UTF-8.
            data = data.replace(codecs.BOM_UTF16_LE, b"").replace(b"\0", b"")
        return decode(data, path.name).text
    except BadFile as error:
        raise ConfigError(error.info.message, f"Save {path} as UTF-8 text, where you may read it.") from None

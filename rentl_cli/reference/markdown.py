"""The pieces that the reference pages share."""

import inspect
from collections.abc import Iterable, Sequence

from rentl_core.config.describing import Setting

REGENERATE = "python -m rentl_cli.reference"


def page(title: str, blocks: Iterable[str]) -> str:
    notice = f"<!-- Generated from the code by `{REGENERATE}`. Edit the code, not this file. -->"
    return "\n\n".join(filter(None, [notice, f"# {title}", *blocks])) + "\n"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "\n".join(f"| {' | '.join(_cell(text) for text in line)} |" for line in lines)


def settings_table(settings: Sequence[Setting]) -> str:
    return table(("Key", "Value", "Default", "Meaning"), [(f"`{key}`", *rest) for key, *rest in settings])


def own_docstring(described: type) -> str:
    return inspect.cleandoc(described.__doc__ or "")


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")

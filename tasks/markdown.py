"""Artifacts in Markdown. Prefect's UI renders tags, links and images, so all that comes from outside is escaped."""

import re
from collections.abc import Iterable, Sequence

import httpx
from prefect.artifacts import acreate_markdown_artifact

from rentl_schemas.config import Config
from tasks.logs import log
from tasks.names import key_of

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$]|^[-+=]|(?<=\d)[.)](?= )", re.MULTILINE)
_BARE_LINK = re.compile(r"(?<=www)(?=\.)|(?=://)|(?<=.)(?=@)", re.IGNORECASE)
_LONGEST_CELL = 600


def text(value: object) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", str(value).strip())
    return re.sub(r"\r\n?|\n", "<br>", _BARE_LINK.sub("<span></span>", escaped))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], total: int = 0) -> str:
    """`total` is how many rows there would be, if `rows` holds only the first."""
    body = ["| " + " | ".join(map(_cell, row)) + " |" for row in rows]
    if not body:
        return ""
    rest = f"\n\nAnd {total - len(body):,} more." if total > len(body) else ""
    return "\n".join(["| " + " | ".join(header) + " |", "|" + " --- |" * len(header), *body]) + rest


def _cell(value: object) -> str:
    written = f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
    return text(written if len(written) <= _LONGEST_CELL else f"{written[:_LONGEST_CELL]}…")


async def leave(config: Config, what: str, description: str, *parts: str) -> None:
    """A server that will not take an artifact is no reason to fail a run."""
    try:
        await acreate_markdown_artifact("\n\n".join(filter(None, parts)), key_of(config, what), text(description))
    except httpx.HTTPError as error:
        log("warn", f"The artifact “{what}” could not be saved ({type(error).__name__}).")

"""Finds where each cue's text stands. pysubs2 reads the times and drawings, but cannot write a file as it was."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pysubs2 import SSAEvent
from pysubs2.time import TIMESTAMP, TIMESTAMP_SHORT, timestamp_to_ms

from rentl_core.formats.walking import Document

_ROW = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_TIMES = re.compile(r"\s*(?:[0-9]+:){1,2}[0-9]+[.,][0-9]+\s*-->")
_VTT_TIME = re.compile(r"(?:([0-9]{1,4}):)?([0-9]{2}):([0-9]{2})\.([0-9]{3})")
_VOICE = re.compile(r"<v(?:\.[^\s>]+)?[ \t]+([^>\n]+)>")
_VTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|\Z)")
_EVENT = re.compile(r"\s*(Format|Dialogue|Comment):[ \t]*", re.IGNORECASE)
_ASS_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]


class Cue(NamedTuple):
    start: int
    end: int
    """Of its text in the file."""
    milliseconds: int | None
    speaker: str | None = None


def cues_in_blocks(document: Document) -> Iterator[Cue]:
    """SRT and WebVTT: a row of times, then text up to a blank row or the next cue."""
    rows = [row for row in _ROW.finditer(document.text) if row[0]]
    is_vtt = document.name.lower().endswith(".vtt")
    if is_vtt and not document.text.lstrip().startswith("WEBVTT"):
        document.complain(0, "A WebVTT file starts with WEBVTT. Add that row, or give the file its right ending.")
        return
    timed = [index for index, row in enumerate(rows) if _TIMES.match(row[1])]
    if not timed and not is_vtt and document.text.strip():
        document.complain(0, "No row has times like 00:00:01,000 --> 00:00:02,000. Check that it is an SRT file.")
    for index, following in zip(timed, [*timed[1:], len(rows)], strict=False):
        body = rows[index + 1 : following]
        if following < len(rows) and body and _is_label(body, is_vtt):
            body.pop()
        body = _text_rows(document, body, is_vtt)
        if body:
            voice = _VOICE.match(body[0][1])
            yield Cue(
                body[0].start(), body[-1].end(1), _duration(*rows[index][1].split("-->", 1)), voice and voice[1].strip()
            )


def _is_label(body: list[re.Match[str]], is_vtt: bool) -> bool:
    """Whether the last row is the next cue's number or name."""
    follows_blank = len(body) > 1 and not body[-2][1].strip()
    return body[-1][1].strip().isdecimal() or (is_vtt and follows_blank)


def _text_rows(document: Document, body: list[re.Match[str]], is_vtt: bool) -> list[re.Match[str]]:
    filled = [index for index, row in enumerate(body) if row[1].strip()]
    for index in filled:
        starts_block = index and not body[index - 1][1].strip()
        if starts_block and is_vtt and _VTT_BLOCK.match(body[index][1]):
            filled = [each for each in filled if each < index]
            break
        if ("-->" in body[index][1] and re.match(r"\s*[0-9]+:", body[index][1])) or (
            starts_block and (is_vtt or body[index][1].strip().isdecimal())
        ):
            document.complain(body[index].start(), "This cue has no sound row of times. Write it like the others'.")
            return []
    return body[filled[0] : filled[-1] + 1] if filled else []


def cues_in_events(document: Document) -> Iterator[Cue]:
    """ASS and SSA: the last field of each `Dialogue:` row."""
    fields, section = _ASS_FIELDS, ""
    if "[events]" not in document.text.lower():
        document.complain(0, "The file has no [Events] section. Check that it is an ASS or SSA file.")
    for row in _ROW.finditer(document.text):
        section = row[1].strip().lower() if row[1].lstrip().startswith("[") else section
        if section != "[events]" or not (event := _EVENT.match(row[1])):
            continue
        kind, rest = event[1].lower(), row[1][event.end() :]
        values = dict(zip(fields, rest.split(",", len(fields) - 1), strict=False))
        if kind == "format":
            fields = [name.strip().lower() for name in rest.split(",")]
        elif fields[-1] != "text" or "text" not in values:
            document.complain(
                row.start(), f"The row needs {len(fields)} fields, with Text last. Mend it or its Format row."
            )
        elif kind == "comment" or SSAEvent(text=values["text"]).is_drawing:
            reason = "It is a comment." if kind == "comment" else "It is a drawing."
            document.skip(f"line {document.row(row.start())}", values["text"], reason)
        elif values["text"].strip():
            speaker = (values.get("name") or values.get("actor") or "").strip() or None
            duration = _duration(values.get("start", ""), values.get("end", ""))
            yield Cue(row.end(1) - len(values["text"]), row.end(1), duration, speaker)


def _duration(start: str, end: str) -> int | None:
    def milliseconds(time: str) -> int | None:
        if found := TIMESTAMP.search(time) or TIMESTAMP_SHORT.search(time):
            return timestamp_to_ms(found.groups())
        return timestamp_to_ms(short.groups("0")) if (short := _VTT_TIME.search(time)) else None

    first, last = milliseconds(start), milliseconds(end)
    return last - first if first is not None and last is not None and last > first else None

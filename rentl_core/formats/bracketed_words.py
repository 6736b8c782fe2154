"""`[laughs]` is text and `[name]` is a variable, and in a plain table nothing tells them apart for certain."""

import re
from typing import Literal

from rentl_core.markup.base import markup_for
from rentl_core.markup.generic import BRACKETED_TEXT
from rentl_schemas.lines import Line, Script, Skipped

Reading = Literal["auto", "text", "tags"]

_WORD = re.compile(r"\[[A-Za-z]{3,}\]")
_SOUND = re.compile(
    r"\[(?:(?:laugh|chuckl|giggl|snicker|sigh|gasp|cough|groan|grunt|growl|moan|sob|cr|scream|shout|yell|whisper|mutter"
    r"|mumbl|sniff|sniffl|snort|scoff|sneez|snor|yawn|pant|gulp|hum|sing|whistl|nod|shrug|smil|smirk|grin|frown|wink"
    r"|blush|exhal|inhal)(?:s|es|ies|[a-z]?ing)|laughter|applause|inaudible)\]",
    re.IGNORECASE,
)
_REASON = (
    'It was taken for a tag or a variable. Set bracketed_words under [project.formats.options] to "text" to '
    'translate such words, or to "tags" to stop listing them.'
)


def with_bracketed_words(script: Script, reading: Reading) -> Script:
    """By default, a line's are text if all are sounds or gestures. The others stay, and are listed once each."""
    if reading == "tags":
        return script
    lines, kept = [*script.lines], dict[str, Line]()
    for index, line in enumerate(lines):
        if "[" not in line.text:
            continue
        markup = markup_for(line.markup)
        words = [token.text for token in markup.scan(line.text) if token.rule.doubtful and token.text[0] == "["]
        if not words and "[" not in markup.plain(line.text):  # Its brackets are tags, and so would a new word's be.
            continue
        if reading == "text" or all(map(_SOUND.fullmatch, words)):
            lines[index] = line.model_copy(update={"markup": f"{line.markup}+{BRACKETED_TEXT}"})
        else:
            kept |= {word: line for word in words if word not in kept and _WORD.fullmatch(word)}
    listed = [
        Skipped(file=line.file or "", where=line.line_id, text=word, reason=_REASON) for word, line in kept.items()
    ]
    return script.model_copy(update={"lines": lines, "skipped": [*script.skipped, *listed]})

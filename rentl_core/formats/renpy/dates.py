"""Date formats, such as that of the save screen. They have no words, so no model is asked about them."""

import re

from babel import Locale, UnknownLocaleError
from babel.dates import tokenize_pattern

_FIELD = re.compile(r"%[-#]?[aAbBdeHImMpSyY]")
_STRFTIME = {"E": "%A", "c": "%A", "d": "%d", "y": "%Y"}


def is_date_format(text: str) -> bool:
    fields = _FIELD.findall(text)
    return len(set(fields)) > 1 and not any(map(str.isalpha, re.sub(r"\{[^{}]*\}", "", _FIELD.sub("", text))))


def customary(language: str) -> str | None:
    """The language's usual long date and time, as `strftime` takes them."""
    try:
        pattern: str = Locale.parse(language, sep="-").date_formats["full"].pattern
    except (UnknownLocaleError, ValueError):
        return None
    parts: list[str] = []
    for _, value in tokenize_pattern(pattern):
        if isinstance(value, str):
            parts.append(value)
        else:
            parts.append(("%B" if value[1] > 2 else "%m") if value[0] in "ML" else _STRFTIME.get(value[0], ""))
    return f"{''.join(parts)}, %H:%M"

"""What several tables of the config share."""

import re
from typing import Annotated

from pydantic import AfterValidator

KeyPath = tuple[str | int, ...]


class Misfit(ValueError):
    """A table's keys disagree. `at` leads from that table to the key to mend, so that the error can name its line."""

    def __init__(self, message: str, *at: str | int) -> None:
        super().__init__(message)
        self.at: KeyPath = at


def names_a_variable(text: str) -> bool:
    """False for a key, also one like `gsk_…` that is spelled with a name's characters."""
    runs = re.findall(r"[A-Za-z0-9]{20,}", text)
    random_looking = text != text.upper() and any(not run.isalpha() or len(run) >= 30 for run in runs)
    return bool(re.fullmatch(r"[A-Za-z_]\w*", text)) and not random_looking


def _variable(text: str) -> str:
    if not names_a_variable(text):
        raise ValueError("write the name of a variable here, such as RENTL_API_KEY, and put its value in .env")
    return text


Variable = Annotated[str, AfterValidator(_variable)]

"""What rentl knows about git. It all works without git too."""

import getpass
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from rentl_core.errors import InvalidInput
from rentl_core.files.atomic import replace_file
from rentl_schemas.lines import Problem

_CONFLICT_MARK = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


def user_name(folder: Path) -> str | None:
    """Blocks. Git's `user.name` there, or else the login name."""
    with suppress(OSError, subprocess.SubprocessError):
        asked = subprocess.run(["git", "config", "user.name"], cwd=folder, capture_output=True, timeout=10, check=False)
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return None


def refuse_conflict_marks(text: str, name: str) -> None:
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (mark := _CONFLICT_MARK.search(text)):
        row = text.count("\n", 0, mark.start()) + 1
        problem = Problem(file=name, row=row, message="a merge has left conflict marks here", code="conflict")
        advice = "Finish the merge: keep one side or both, and delete the marks. Then run again."
        raise InvalidInput(f"{problem}.", advice, code="conflict", problems=[problem])


def merge_by_keeping_both(folder: Path, pattern: str) -> None:
    """Blocks. Has git keep both sides where two branches change one place of these files, unless told otherwise."""
    path = folder / ".gitattributes"
    rules = path.read_bytes() if path.exists() else b""
    spelt = re.sub(r"\s", "[[:space:]]", pattern).encode()
    if not any(rule.split()[:1] == [spelt] for rule in rules.splitlines()):
        ending = b"\n" if rules and not rules.endswith(b"\n") else b""
        replace_file(path, rules + ending + spelt + b" merge=union\n")

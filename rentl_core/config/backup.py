"""A copy of a config, made before rentl changes it."""

import shutil
from itertools import count
from pathlib import Path

from rentl_core.files.atomic import replace_file


def _back_up(path: Path) -> Path:
    """To `<stem>.toml.bak`, or `.bak.2` and so on where an earlier backup holds something else."""
    content = path.read_bytes()
    names = (f"{path.stem}.toml.bak{f'.{number}' if number > 1 else ''}" for number in count(1))
    backup = next(each for each in map(path.with_name, names) if not each.exists() or each.read_bytes() == content)
    replace_file(backup, content)
    shutil.copymode(path, backup)
    return backup


def rewrite(path: Path, content: bytes) -> Path:
    """Returns the backup's path. Raises OSError, with the file untouched, where it may not be changed."""
    # Replacing a file needs only the folder's permission, so ask for the file's own first.
    path.open("r+b").close()
    backup = _back_up(path)
    replace_file(path.resolve(), content)
    return backup

"""Programs that some tests need."""

import os
import shutil

import pytest


def require_program(name, *other_folders):
    """Its path. A missing program skips the test, except in CI, where nothing may go untested."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, other_folders)]))
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found

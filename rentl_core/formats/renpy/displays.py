"""A screen for Ren'Py to play on."""

import os
import shutil
import subprocess
import sys
from collections.abc import Generator
from contextlib import contextmanager


@contextmanager
def display() -> Generator[dict[str, str] | None]:
    """The variables that lead the engine to it, or None if there is none. A hidden one is preferred."""
    if sys.platform in ("win32", "darwin"):
        yield {}
        return
    desktop: dict[str, str] | None = {} if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") else None
    if not (program := shutil.which("Xvfb")):
        yield desktop
        return
    # It prints a free display's number once it is ready.
    command = [program, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            # Without a graphics card, the software renderer takes a fraction of OpenGL's time.
            yield {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11", "RENPY_RENDERER": "sw"} if number else desktop
        finally:
            server.terminate()

"""Reads Ren'Py's compressed pickles as plain data. Nothing that a pickle names is imported or called."""

import io
import pickle
import zlib
from functools import lru_cache
from typing import Any, ClassVar, Self, cast

from rentl_core.files.limits import MEGABYTE

MAX_PICKLE_BYTES = 128 * MEGABYTE


class Unreadable(Exception):
    """Its text is the cause, as a clause."""


class Inert:
    """Stands in for any object, and only keeps what the pickle gives it."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __new__(cls, *arguments: Any, **_: Any) -> Self:
        made = super().__new__(cls)
        made.arguments = arguments
        return made

    def __setitem__(self, key: Any, value: Any) -> None:
        vars(self).setdefault("entries", []).append((key, value))

    def append(self, value: Any) -> None:
        """No list that holds text is of a class of its own."""

    add = append

    @property
    def kind(self) -> str:
        return type(self).__name__

    def items(self) -> list[tuple[Any, Any]]:
        return vars(self).get("entries", [])

    def get(self, field: str, default: Any = None) -> Any:
        """The default also stands for None, since Ren'Py 8.4 leaves out a field where earlier ones store that."""
        state: object = self.state
        for part in cast("tuple[Any, ...]", state) if isinstance(state, tuple) else [state]:
            if isinstance(part, dict) and (value := cast("dict[str, Any]", part).get(field)) is not None:
                return value
        return default


@lru_cache(1024)
def _inert(name: str) -> type[Inert]:
    return type(name, (Inert,), {})


# The one written in Python: the one in C reserves as much memory as a damaged number asks for.
class _Unpickler(pickle._Unpickler):  # pyright: ignore[reportPrivateUsage]
    dispatch: ClassVar[dict[int, Any]] = {
        code: load
        for code, load in pickle._Unpickler.dispatch.items()  # pyright: ignore[reportPrivateUsage]
        if bytes([code]) not in (pickle.BYTEARRAY8, pickle.EXT1, pickle.EXT2, pickle.EXT4)
    }

    def find_class(self, module: str, name: str) -> type[Inert]:
        return _inert(name)

    def _load_build(self) -> None:
        """The usual one would set attributes on whatever it is given, a class included."""
        stack: list[Any] = vars(self)["stack"]
        state = stack.pop()
        if isinstance(stack[-1], Inert):
            stack[-1].state = state

    dispatch[pickle.BUILD[0]] = _load_build


def inflate(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        inflated = stream.decompress(data, MAX_PICKLE_BYTES + 1)
    except zlib.error:
        raise Unreadable("it is damaged, or its maker has scrambled it") from None
    if len(inflated) > MAX_PICKLE_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {MAX_PICKLE_BYTES // MEGABYTE} MB")
    if not stream.eof:
        raise Unreadable("it is cut short")
    return inflated


def unpickle(data: bytes) -> Any:
    try:
        # Ren'Py 7's strings may be bytes.
        return _Unpickler(io.BytesIO(data), encoding="utf-8", errors="surrogateescape").load()
    except Exception:  # A damaged pickle gives errors of any type.
        raise Unreadable("it is damaged, or its maker has scrambled it") from None

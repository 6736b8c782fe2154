"""Ruby's Marshal format, kept so close to its bytes that whatever is read is written back the same.

The libraries for it turn values into Python's own, and then spell floats, strings and links differently.
"""

from dataclasses import dataclass, field
from typing import NoReturn, TypeAlias

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_NESTING

Value: TypeAlias = "Ruby | int | bool | None"

STRING, SYMBOL, ARRAY, HASH, OBJECT = '"', ":", "[", "{", "o"
_VERSION = b"\x04\x08"
_CONSTANTS = {"0": None, "T": True, "F": False}
_CONSTANT_TAGS = {None: b"0", True: b"T", False: b"F"}
_USER_DEFINED, _BIG_NUMBER, _PATTERN = "u", "l", "/"
_WITH_CLASS = "oSuUd"
_WITH_BYTES = '":fu/cmM'
_WITH_PAIRS = "oS{}"
_WITH_ONE_MORE = "}Ud"
_PREFIXES = "eC"
"""A module that the value is extended with, and a subclass of a built-in class."""
_MOST_VALUES_PER_BYTE = 100


@dataclass(eq=False, slots=True)
class Ruby:
    """Any value but nil, a boolean or a small number. One that a file links to twice is one instance."""

    tag: str
    data: bytes = b""
    items: list[Value] = field(default_factory=list[Value])
    """Of a hash or an object, keys and values in turn."""
    class_name: Value = None
    variables: list[Value] | None = None
    """Names and values in turn, such as a string's encoding."""
    prefixes: tuple[tuple[str, Value], ...] = ()
    size: int = 0
    """How many values it would hold if no link stood for any. 0 until it is read to its end."""


def load(data: bytes, name: str) -> Value:
    """Runs nothing. Raises `BadFile`."""
    reader = _Reader(data, name)
    if reader.take(2) != _VERSION:
        reader.refuse("it does not start as Ruby's Marshal data does, so it may be encrypted", 0)
    return reader.value(0)


def dump(value: Value) -> bytes:
    writer = _Writer()
    writer.value(value)
    return bytes(writer.out)


class _Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name, self._at = data, name, 0
        self._symbols: list[Ruby] = []
        self._objects: list[Ruby] = []

    def refuse(self, cause: str, at: int | None = None) -> NoReturn:
        message = f"At byte {self._at if at is None else at:,}, the file cannot be read: {cause}."
        raise BadFile(self._name, message, "Take it from the game again.")

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self._data) - self._at:
            self.refuse("it is cut off")
        self._at += count
        return self._data[self._at - count : self._at]

    def value(self, depth: int) -> Value:
        tag = self._tag()
        if tag == "i":
            return self._number()
        if tag in ";@":
            return self._linked(self._symbols if tag == ";" else self._objects)
        if tag in _CONSTANTS:
            return _CONSTANTS[tag]
        if depth > MAX_NESTING:
            self.refuse(f"it is nested more than {MAX_NESTING} levels deep")
        has_variables = tag == "I"
        value = Ruby(self._tag() if has_variables else tag)
        while value.tag in _PREFIXES and len(value.prefixes) < MAX_NESTING:
            value.prefixes += ((value.tag, self.value(depth + 1)),)
            value.tag = self._tag()
        # Links count values in the order in which Ruby makes them, and it makes this kind last of all.
        if value.tag != _USER_DEFINED:
            (self._symbols if value.tag == SYMBOL else self._objects).append(value)
        self._fill(value, depth + 1)
        if has_variables:
            value.variables = self._values(2 * self._count(), depth + 1)
        if value.tag == _USER_DEFINED:
            self._objects.append(value)
        value.size = 1 + sum(item.size if isinstance(item, Ruby) else 1 for item in value.items)
        if value.size > _MOST_VALUES_PER_BYTE * len(self._data):
            self.refuse(f"its links stand for more than {_MOST_VALUES_PER_BYTE} values a byte")
        return value

    def _fill(self, value: Ruby, depth: int) -> None:
        tag = value.tag
        if tag not in _WITH_CLASS + _WITH_BYTES + _WITH_PAIRS + ARRAY + _BIG_NUMBER:
            self.refuse(f"0x{ord(tag):02X} is no kind of value", self._at - 1)
        if tag in _WITH_CLASS:
            value.class_name = self.value(depth)
        if tag in _WITH_BYTES:
            value.data = self.take(self._count() + (tag == _PATTERN))  # A pattern's flags follow it.
        elif tag == _BIG_NUMBER:
            value.data = self.take(1) + self.take(2 * self._count())
        else:
            count = self._count() if tag == ARRAY else 2 * self._count() if tag in _WITH_PAIRS else 0
            value.items = self._values(count + (tag in _WITH_ONE_MORE), depth)

    def _values(self, count: int, depth: int) -> list[Value]:
        return [self.value(depth) for _ in range(count)]

    def _linked(self, table: list[Ruby]) -> Ruby:
        number = self._count()
        if number >= len(table) or not table[number].size:
            self.refuse("a link leads to no value, or to one that holds the link")
        return table[number]

    def _tag(self) -> str:
        return chr(self.take(1)[0])

    def _count(self) -> int:
        return count if (count := self._number()) >= 0 else self.refuse("a length is negative")

    def _number(self) -> int:
        first = self.take(1)[0]
        first -= 256 * (first > 127)
        if abs(first) > 4:
            return first - 5 if first > 0 else first + 5
        return int.from_bytes(self.take(abs(first)), "little") - (256**-first if first < 0 else 0)


class _Writer:
    """Numbers the links anew, since a value that is added or removed moves all later ones."""

    def __init__(self) -> None:
        self.out = bytearray(_VERSION)
        self._symbols: dict[bytes, int] = {}
        self._objects: dict[Ruby, int] = {}

    def value(self, value: Value) -> None:
        if value is None or isinstance(value, bool):
            self.out += _CONSTANT_TAGS[value]
        elif isinstance(value, int):
            self._number(value, b"i")
        elif value.tag == SYMBOL and value.data in self._symbols:
            self._number(self._symbols[value.data], b";")
        elif value in self._objects:
            self._number(self._objects[value], b"@")
        else:
            self._first_time(value)

    def _first_time(self, value: Ruby) -> None:
        self.out += b"" if value.variables is None else b"I"
        for tag, name in value.prefixes:
            self.out += tag.encode()
            self.value(name)
        self.out += value.tag.encode()
        if value.tag == SYMBOL:
            self._symbols[value.data] = len(self._symbols)
        elif value.tag != _USER_DEFINED:
            self._objects[value] = len(self._objects)
        self._content(value)
        if value.variables is not None:
            self._number(len(value.variables) // 2)
            for each in value.variables:
                self.value(each)
        if value.tag == _USER_DEFINED:
            self._objects[value] = len(self._objects)

    def _content(self, value: Ruby) -> None:
        tag = value.tag
        if tag in _WITH_CLASS:
            self.value(value.class_name)
        if tag in _WITH_BYTES:
            self._number(len(value.data) - (tag == _PATTERN))
            self.out += value.data
        elif tag == _BIG_NUMBER:
            self._number(len(value.data) // 2, value.data[:1])
            self.out += value.data[1:]
        elif tag == ARRAY or tag in _WITH_PAIRS:
            self._number(len(value.items) // (1 if tag == ARRAY else 2))
        for item in value.items:
            self.value(item)

    def _number(self, number: int, before: bytes = b"") -> None:
        self.out += before
        if -124 < number < 123:
            self.out.append((number + 5 if number > 0 else number - 5 if number else 0) & 0xFF)
            return
        length = ((number if number > 0 else ~number).bit_length() + 7) // 8
        self.out.append(length if number > 0 else 256 - length)
        self.out += (number % 256**length).to_bytes(length, "little")

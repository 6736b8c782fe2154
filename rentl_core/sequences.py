"""Sequences with a member for each line of a script, which would not fit in memory as a list of objects."""

import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Generic, TypeVar, overload

from rentl_core.batching import batches

_Member = TypeVar("_Member")
_Given = TypeVar("_Given")

PAGE = 256
_SEPARATOR = b"\xff"  # No UTF-8 holds it.


class OnDemand(Sequence[_Member]):
    """Each member is made when it is asked for."""

    @abstractmethod
    def _make(self, index: int) -> _Member: ...

    @overload
    def __getitem__(self, index: int) -> _Member: ...

    @overload
    def __getitem__(self, index: slice) -> list[_Member]: ...

    def __getitem__(self, index: int | slice) -> _Member | list[_Member]:
        if isinstance(index, slice):
            return self.at(range(len(self))[index])
        return self._make(index if index >= 0 else range(len(self))[index])

    def __iter__(self) -> Iterator[_Member]:
        return map(self._make, range(len(self)))

    def at(self, indexes: Iterable[int]) -> list[_Member]:
        return list(map(self._make, indexes))


class Mapped(OnDemand[_Member], Generic[_Given, _Member]):
    """Like `map`."""

    def __init__(self, make: Callable[[_Given], _Member], given: Sequence[_Given]) -> None:
        self._from, self._given = make, given

    def __len__(self) -> int:
        return len(self._given)

    def __iter__(self) -> Iterator[_Member]:
        return map(self._from, self._given)

    def _make(self, index: int) -> _Member:
        return self._from(self._given[index])


class Packed(OnDemand[_Member]):
    """Its members are kept as UTF-8, compressed a page at a time."""

    def __init__(
        self, encode: Callable[[_Member], bytes], decode: Callable[[bytes], _Member], pages: Iterable[bytes] = ()
    ) -> None:
        self._encode, self._decode, self.pages = encode, decode, list(pages)
        self._length = (len(self.pages) - 1) * PAGE + len(_unpacked(self.pages[-1])) if self.pages else 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[_Member]:
        return map(self._decode, chain.from_iterable(map(_unpacked, self.pages)))

    def _make(self, index: int) -> _Member:
        return self._decode(_unpacked(self.pages[index // PAGE])[index % PAGE])

    def extend(self, members: Iterable[_Member]) -> None:
        begun = _unpacked(self.pages.pop()) if self._length % PAGE else []
        self._length -= len(begun)
        for page in batches(chain(begun, map(self._encode, members)), PAGE):
            self.pages.append(_packed(page))
            self._length += len(page)

    def update(self, members: Mapping[int, _Member]) -> None:
        for number, indexes in groupby(sorted(members), lambda index: index // PAGE):
            page = list(before := _unpacked(self.pages[number]))
            for index in indexes:
                page[index % PAGE] = self._encode(members[index])
            if page != before:
                self.pages[number] = _packed(page)


def packed_texts(pages: Iterable[bytes] = ()) -> Packed[str]:
    return Packed(str.encode, bytes.decode, pages)


def _packed(page: Sequence[bytes]) -> bytes:
    return zlib.compress(_SEPARATOR.join(page), 1)


@lru_cache(maxsize=64)
def _unpacked(page: bytes) -> list[bytes]:
    return zlib.decompress(page).split(_SEPARATOR)

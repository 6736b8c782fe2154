"""Cutting a sequence into pieces."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

_Member = TypeVar("_Member")


def batches(members: Iterable[_Member], size: int) -> Iterator[list[_Member]]:
    rest = iter(members)
    while batch := list(islice(rest, size)):
        yield batch


def evenly(members: Sequence[_Member], most: int) -> Iterator[Sequence[_Member]]:
    """As few pieces as `most` allows, all about the same size, so that no scene ends in a stub."""
    pieces = -(-len(members) // most)
    for piece in range(pieces):
        yield members[piece * len(members) // pieces : (piece + 1) * len(members) // pieces]

"""Sorts things into rows, whose items follow one another, and into groups."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import compress, count, groupby
from operator import ne
from typing import TypeVar

T = TypeVar("T")
Key = TypeVar("Key")


def rows_by(items: Iterable[T], key: Callable[[T], Key]) -> Iterator[tuple[Key, list[T]]]:
    """Each row of items that have one key, after that key."""
    return ((shared, list(row)) for shared, row in groupby(items, key))


def rows_outside(items: Iterable[T], excluded: Container[T]) -> Iterator[list[T]]:
    """The rows that remain when some items are taken out."""
    return (list(row) for is_out, row in groupby(items, excluded.__contains__) if not is_out)


def rows_while(items: Iterable[T], goes_on: Callable[[list[T], T], bool]) -> list[list[T]]:
    """Rows in which each item joins the row before it if `goes_on(row, item)`, or starts one."""
    rows: list[list[T]] = []
    for item in items:
        if rows and goes_on(rows[-1], item):
            rows[-1].append(item)
        else:
            rows.append([item])
    return rows


def consecutive(items: Iterable[T], number: Callable[[T], int]) -> Iterator[list[T]]:
    """The rows of items whose numbers rise by one."""
    for _, row in groupby(enumerate(items), lambda pair: number(pair[1]) - pair[0]):
        yield [item for _, item in row]


def unlike_parts(one: Sequence[object], other: Sequence[object]) -> tuple[slice, slice]:
    """What is left of two sequences without the items that both start with, and end with."""
    shorter = min(len(one), len(other))
    first = next(compress(count(), map(ne, one, other)), shorter)
    ending = next(compress(count(), map(ne, reversed(one), reversed(other))), shorter)
    ending = min(ending, shorter - first)
    return slice(first, len(one) - ending), slice(first, len(other) - ending)


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    """The items that have each key. Keys and items stay in the order in which they came."""
    groups: dict[Key, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups

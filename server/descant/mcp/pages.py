"""Cuts a long list to what a reply has room for."""

from collections.abc import Iterable
from typing import TypeVar

from descant.mcp.tool import PAGE_CHARACTERS, size_in_reply

T = TypeVar("T")


def page_of(items: Iterable[T], room: int = PAGE_CHARACTERS) -> list[T]:
    """As many of the first items as fit. There is always one, so that paging goes on."""
    page: list[T] = []
    for item in items:
        room -= size_in_reply(item) + len(", ")
        if page and room < 0:
            break
        page.append(item)
    return page

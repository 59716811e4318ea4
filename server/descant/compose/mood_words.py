"""Reads a mood from free words, such as `dark and driving` or `not too happy`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from descant.compose.idioms import table
from descant.compose.moods import Mood

_NOT = "not"


class MoodReading(NamedTuple):
    mood: Mood
    # In the table's own names, such as `not happy`. With none, the mood says nothing.
    read_as: list[str]
    not_understood: list[str]


class _Term(NamedTuple):
    # `mood`, `before`, `unknown`, or a key of the table's `grammar`.
    kind: str
    name: str


def mood_names() -> list[str]:
    return list(table("mood_words")["moods"])


def read_mood(text: str) -> MoodReading:
    # Each mood's name, after that of the word that changes it.
    found: list[tuple[str, str]] = []
    unknown: list[str] = []
    pending, last_kind = "", ""
    for (kind, name), typed in _terms(text):
        match kind:
            case "mood":
                found.append((pending, name))
                pending = ""
            case "before" if pending != _NOT:
                pending = name
            case "not_after" if last_kind == "mood":
                found[-1] = (_NOT, found[-1][1])
            case "or" if found and found[-1][0] == _NOT:
                pending = _NOT
            case "and":
                pending = ""
            case "unknown" | "not_after":
                unknown.append(typed)
                # Where words have no spaces, the 不 before this was part of it.
                pending = pending if typed[0].isascii() else ""
        last_kind = last_kind if kind == "idle" else kind
    if last_kind == "before" and pending == _NOT:
        unknown.append(_NOT)
    found = list(dict.fromkeys(found))
    places = [_place(*each) for each in found]
    mood = Mood(*map(_blend, zip(*places, strict=True)))
    read_as = [" ".join(each).strip() for each in found]
    return MoodReading(mood, read_as, list(dict.fromkeys(unknown)))


def _place(change: str, name: str) -> list[float]:
    words = table("mood_words")
    factor = words["before"][change]["factor"] if change else 1
    return [factor * value for value in words["moods"][name]["at"]]


def _blend(values: Sequence[float]) -> float:
    """A mean in which each word counts by how much it says, so `dark` does not slow `driving`."""
    weight = sum(map(abs, values))
    mean = sum(value * abs(value) for value in values) / weight if weight else 0.0
    return round(min(max(mean, -1.0), 1.0), 2)


def _terms(text: str) -> Iterator[tuple[_Term, str]]:
    """The known words of a text, and each run of letters between them, as they were typed."""
    known, pattern = _vocabulary()
    typed = unicodedata.normalize("NFKC", text)
    folded = _folded(typed)
    end = 0
    for match in [*pattern.finditer(folded), None]:
        between = typed[end : match.start() if match else None]
        for piece in re.findall(r"[^\W_]+(?:['’]\w+)?|[,.;!、。]", between):
            yield _Term("unknown" if piece[0].isalnum() else "and", ""), piece
        if match:
            yield known[match[1] or match[2]], typed[match.start() : match.end()]
            end = match.end()


def _folded(text: str) -> str:
    """Lower case with no accents or joining signs, and a character for each of the text's."""
    bare = (unicodedata.normalize("NFD", char.lower())[0] for char in text)
    kept = (plain if plain.isascii() else char for plain, char in zip(bare, text, strict=True))
    return re.sub("[-_'’]", " ", "".join(kept))


@cache
def _vocabulary() -> tuple[dict[str, _Term], re.Pattern[str]]:
    words = table("mood_words")
    lists = {_Term(kind, ""): each for kind, each in words["grammar"].items()}
    lists |= {_Term("before", name): each["words"] for name, each in words["before"].items()}
    lists |= {_Term("mood", name): f"{name} {at['words']}" for name, at in words["moods"].items()}
    known = {_folded(word): term for term, each in lists.items() for word in each.split()}
    longest_first = sorted(known, key=len, reverse=True)
    endings = "|".join(words["endings"].split())
    # Only a mood takes an ending: `notes` is no denial.
    mood_end, end = f"(?=(?:{endings})?(?![a-z]))", "(?![a-z])"
    whole = "|".join(
        re.escape(word) + (mood_end if known[word].kind == "mood" else end)
        for word in longest_first
        if word[0].isascii()
    )
    stems = "|".join(re.escape(word) for word in longest_first if not word[0].isascii())
    return known, re.compile(f"(?<![a-z])({whole})[a-z]*|({stems})")

"""Divides an ABC file into tunes and their lines, and picks the tune to read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.formats.abc.escapes import unescaped
from descant.formats.importing.input_file import InputFile
from descant.formats.text_formats import is_abc_music
from descant.score.alternatives import Alternative
from descant.source.diagnostics import DescantError
from descant.source.wording import count, first_few, quoted

MOST_BYTES = 4 * 1024 * 1024
MOST_IN_A_TUNE = 200_000
_TUNES_NAMED = 6
# `A:|` is a note before a repeat sign.
_FIELD = re.compile(r"([wW+]|[A-Za-z](?=:(?![|:]))):(.*)")
_COMMENT = re.compile(r"(?<!\\)%.*")
_DECLARED = re.compile(rb"(?:%%|I:\s?)abc-charset[ \t]+([\w-]{1,20})")
_FOR_EVERY_TUNE = ("L", "M", "U", "I", "m")
MUSIC, BLANK = "music", "blank"


class AbcLine(NamedTuple):
    # In the file, from 1.
    number: int
    # The letter of its field, or `MUSIC`. A directive is an `I` field.
    kind: str
    text: str


class AbcTune(NamedTuple):
    lines: list[AbcLine]

    def first(self, field: str) -> str:
        return next((line.text for line in self.lines if line.kind == field and line.text), "")

    @property
    def title(self) -> str:
        return " ".join(unescaped(self.first("T")[:500]).split())


def chosen_tune(file: InputFile) -> tuple[AbcTune, Sequence[str]]:
    """Return the tune to read, and those of the user's choices that are left for its voices."""
    if len(file.data) > MOST_BYTES:
        raise DescantError("an ABC file may have up to 4 MB")
    declared = _DECLARED.search(file.data)
    text = file.text(file.data, declared[1].decode() if declared else None)
    common, tunes = _tunes(list(_lines(text)))
    if not tunes:
        raise DescantError("this ABC file has no tune: there is no `K:` line with notes after it")
    tune, voices = tunes[0], file.tracks
    if len(tunes) > 1:
        tune, voices = _choose(tunes, file), file.tracks[1:]
    elif voices and voices[0].strip().casefold() == tune.title.casefold():
        voices = voices[1:]
    if sum(len(line.text) + 1 for line in common + tune.lines) > MOST_IN_A_TUNE:
        raise DescantError(f"an ABC tune may have up to {MOST_IN_A_TUNE:,} characters")
    return AbcTune(common + tune.lines), voices


def _lines(text: str) -> Iterator[AbcLine]:
    """Yield the lines without comments and typeset text."""
    is_typeset = False
    for number, typed in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        row = typed.lstrip("\ufeff").strip()
        if row.startswith(("%%begin", "%%end")) or is_typeset:
            is_typeset = not row.startswith("%%end") and not re.match(r"X:\s*\d", row)
            if not row.startswith("X:") or is_typeset:
                continue
        if not row:
            yield AbcLine(number, BLANK, "")
        elif row := _COMMENT.sub("", f"I:{row[2:]}" if row.startswith("%%") else row).rstrip():
            field = _FIELD.fullmatch(row)
            yield (
                AbcLine(number, field[1], field[2].strip())
                if field
                else AbcLine(number, MUSIC, row)
            )


def _tunes(lines: Sequence[AbcLine]) -> tuple[list[AbcLine], list[AbcTune]]:
    """Return the fields that hold for the whole file, and the tunes that have notes.

    A blank line ends a tune, but text that is copied from a page has stray ones. So the tune goes
    on if what follows is plainly more of it.
    """
    is_numbered = any(line.kind == "X" for line in lines)
    blocks: list[list[AbcLine]] = [[]]
    has_key = has_music = is_apart = False
    for line in lines:
        if line.kind == "X" or (line.kind == "T" and is_apart and has_music and not is_numbered):
            blocks.append([])
            has_key = has_music = is_apart = False
        if line.kind == BLANK:
            is_apart = True
            continue
        if line.kind == MUSIC:
            if (is_apart or not has_key) and not _is_music(line.text, has_key):
                continue
            has_music, is_apart = True, False
        has_key |= line.kind == "K"
        blocks[-1].append(line)
    common = []
    if len(blocks) > 1 and is_numbered and not any(line.kind == "K" for line in blocks[0]):
        common = [line for line in blocks.pop(0) if line.kind in _FOR_EVERY_TUNE]
    return common, [AbcTune(each) for each in blocks if any(line.kind == MUSIC for line in each)]


def _is_music(text: str, has_key: bool) -> bool:
    """Tell notes from free text. Within a tune, a bar line and no prose are enough."""
    has_prose = re.search("[h-tw]{2}", re.sub(r'"[^"]*"|![^!]*!|\[\w:[^\[\]]*\]', "", text))
    return (has_key and "|" in text and not has_prose) or is_abc_music(
        text.encode(errors="replace")
    )


def _choose(tunes: Sequence[AbcTune], file: InputFile) -> AbcTune:
    """Pick the tune that the first `--track` names, or else the first that has words."""
    labels = [tune.first("X").lstrip("0") or "0" for tune in tunes]
    if len(set(labels)) < len(labels) or not all(map(str.isdigit, labels)):
        labels = [str(at + 1) for at in range(len(tunes))]
    every = range(len(tunes))

    def named(indexes: Sequence[int]) -> str:
        names = [f"{labels[at]} {quoted(tunes[at].title)}" for at in indexes]
        return first_few(names, _TUNES_NAMED)

    if file.tracks:
        key = file.tracks[0].strip().casefold()
        found = [at for at in every if labels[at] == (key.lstrip("0") or "0")]
        found = found or [at for at in every if tunes[at].title.casefold() == key]
        if not found:
            raise DescantError(
                f"there is no tune {quoted(file.tracks[0])}; choose among {named(every)}"
            )
    else:
        found = [at for at in every if tunes[at].first("w")] or [0]
    offered = [Alternative(labels[at], tunes[at].title, at == found[0]) for at in every]
    file.report.alternatives = file.report.alternatives._replace(tunes=offered)
    others = named([at for at in every if at != found[0]])
    file.report.say(
        f"Of the file's {count(len(tunes), 'tune')}, {named(found[:1])} is taken. Left out: "
        f"{others}. The first `--track` picks a tune, and any further ones its voices."
    )
    return tunes[found[0]]

"""An UltraStar file's headers and notes, in the steps of its own grid."""

import re
from math import isfinite
from typing import NamedTuple

from descant.formats.importing.assembly import check_size
from descant.formats.importing.input_file import InputFile
from descant.source.diagnostics import DescantError
from descant.source.wording import listed, quoted

MOST_BYTES = 4 * 1024 * 1024
_MOST_TEMPOS = 10_000
_LINES_NAMED = 5
_WHOLE = r"(-?\d{1,9})"
# One space parts the pitch from the text, and any further one starts a word.
_NOTE = re.compile(rf"([^\s\d#-])[ \t]*{_WHOLE}[ \t]+{_WHOLE}[ \t]+{_WHOLE}(?!\d)[ \t]?(.*)")
_BREAK = re.compile(rf"-[ \t]*{_WHOLE}?(?:[ \t]+{_WHOLE})?.*")
_TEMPO = re.compile(rf"B[ \t]*{_WHOLE}[ \t]+([\d.,]+)\s*")
_SINGER = re.compile(r"P[ \t]*(\d)\s*")
_DECLARED = re.compile(rb"(?i)#ENCODING[ \t]*:[ \t]*([\w-]{1,20})")
# In older files, this singer is both of the others.
_BOTH = 3


class ChartNote(NamedTuple):
    start: int
    end: int
    # Semitones above middle C.
    pitch: int
    text: str
    # `:`, or `*` for golden, `F` for freestyle, and `R` or `G` for rap.
    kind: str
    starts_line: bool


class UltraStarChart(NamedTuple):
    # By their names in capitals.
    headers: dict[str, str]
    # By the singer's number, in order.
    singers: dict[int, list[ChartNote]]
    # Each a step, and the steps a minute from there on. The first is at step 0.
    paces: list[tuple[int, float]]
    # The seconds from the start of the recording to step 0.
    gap: float


def read_chart(file: InputFile) -> UltraStarChart:
    if len(file.data) > MOST_BYTES:
        raise DescantError("an UltraStar file may have up to 4 MB")
    declared = _DECLARED.search(file.data)
    rows = re.split(r"\r\n|\r|\n", file.text(file.data, declared[1].decode() if declared else None))
    headers: dict[str, str] = {}
    for row in rows:
        name, _, value = row.strip().partition(":")
        if name.startswith("#") and value.strip():
            headers.setdefault(name[1:].strip().upper(), value.strip())
    if "BPM" not in headers:
        raise DescantError("this UltraStar file has no `#BPM` line, so its notes have no times")
    pace = _pace(headers["BPM"], "#BPM")
    gap = _decimal(headers.get("GAP", "0"), "#GAP") / 1000
    singers, changes = _body(rows, headers.get("RELATIVE", "").lower() == "yes", file)
    if _BOTH in singers and len(singers) > 1 and not {"P3", "DUETSINGERP3"} & headers.keys():
        both = singers.pop(_BOTH)
        singers = {number: singers.get(number, []) + both for number in (1, 2)} | {
            number: notes for number, notes in singers.items() if number not in (1, 2)
        }
    if not singers:
        raise DescantError("this UltraStar file has no notes that can be read")
    in_order = {
        number: sorted(_without_padding(singers[number]), key=lambda note: note.start)
        for number in sorted(singers)
    }
    return UltraStarChart(headers, in_order, sorted(({0: pace} | changes).items()), gap)


def _body(
    rows: list[str], is_relative: bool, file: InputFile
) -> tuple[dict[int, list[ChartNote]], dict[int, float]]:
    """Return each singer's notes, and the changes of pace."""
    singers: dict[int, list[ChartNote]] = {}
    changes: dict[int, float] = {}
    # By singer: the step that a relative line counts from.
    bases: dict[int, int] = {}
    singer, starts_line, notes = 1, True, 0
    unread = []
    for number, row in enumerate(map(str.lstrip, rows), 1):
        base = bases.get(singer, 0)
        if not row or row.startswith("#"):
            continue
        if row.rstrip() == "E":
            break
        if found := _NOTE.fullmatch(row):
            start, length, pitch = (int(found[group]) for group in (2, 3, 4))
            end = base + start + max(length, 1)
            note = ChartNote(base + start, end, pitch, found[5], found[1], starts_line)
            singers.setdefault(singer, []).append(note)
            starts_line, notes = False, notes + 1
            check_size(notes)
        elif found := _BREAK.fullmatch(row):
            starts_line = True
            if is_relative:
                bases[singer] = base + int(found[2] or found[1] or 0)
        elif found := _TEMPO.fullmatch(row):
            changes[max(base + int(found[1]), 0)] = _pace(found[2], f"line {number}")
            if len(changes) > _MOST_TEMPOS:
                raise DescantError(f"the file has more than {_MOST_TEMPOS:,} tempos, the limit")
        elif found := _SINGER.fullmatch(row):
            singer, starts_line = int(found[1]), True
        elif re.match(r"[:*FRG][ \t]+-?\d", row):
            raise DescantError(
                f"line {number} of this UltraStar file is no note: it needs a start, a length and "
                f"a pitch, as whole numbers, and has {quoted(row.strip())}"
            )
        else:
            unread.append(str(number))
    if unread:
        named = listed([*unread[:_LINES_NAMED], "others"] if unread[_LINES_NAMED:] else unread)
        file.report.say(f"Lines of the file that are not UltraStar are left out: {named}.")
    return singers, changes


def _without_padding(notes: list[ChartNote]) -> list[ChartNote]:
    """Take off spaces that end every line, where it is those before a piece that part the words."""
    is_padded = all(note.text[-1:].isspace() for note in notes)
    if is_padded and any(note.text.rstrip()[:1].isspace() for note in notes):
        return [note._replace(text=note.text.rstrip()) for note in notes]
    return notes


def _decimal(text: str, where: str) -> float:
    try:
        if isfinite(value := float(text.replace(",", "."))):
            return value
    except ValueError:
        pass
    raise DescantError(f"{where} of this UltraStar file is no number: {quoted(text)}")


def _pace(text: str, where: str) -> float:
    """Return the steps a minute. The file counts four of them as a beat."""
    bpm = _decimal(text, where)
    if not 1 <= bpm <= 100_000:
        raise DescantError(f"{where} of this UltraStar file is no usable tempo: {quoted(text)}")
    return 4 * bpm

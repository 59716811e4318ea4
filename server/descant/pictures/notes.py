"""Draws a row's notes, each with its syllable inside it if that fits, or else beside it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from descant.lyrics.syllables import as_typed, hyphenated, words_among
from descant.pictures import signs
from descant.pictures.lettering import drawable, shortened, text_width
from descant.pictures.palette import VOICE_INKS
from descant.pictures.shapes import Box, Frame, Line, Shape, Text
from descant.score.columns import Columns, LazyNotes
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Origin, Point, Voice
from descant.score.options import NoteOptions
from descant.score.sung_curves import curve_between

_NOTE_HEIGHT = 16
_SIZE = 12
_SMALLEST = 9.5
_PADDING = 5
_OUTSIDE_SIZE = 10.5
_WIDEST_OUTSIDE = 110
# Voices in unison show as a stack.
_UNISON_STEP = 3
_DEEPEST_STACK = 3
# Among more notes than this, a row has no free places to search for.
_CROWDED = 400
_MOST_AVOIDED = 2 * _CROWDED
_NO_WORD = (HOLD_VOWEL, NEXT_SYLLABLE, BREATH)
_BENDS = attrgetter("bends")


class ShownNote(NamedTuple):
    """All that is drawn of a note. It has no place in the text, so other edits leave it equal."""

    # Its voice's number.
    voice: int
    start: float
    end: float
    pitch: int
    # As a project has it, and as it is drawn.
    lyric: str
    label: str
    # The pitch that its vowel is carried on from.
    held_from: int | None
    is_slurred: bool
    options: NoteOptions
    # The parts of it that are sung off its pitch, in cents.
    bends: Sequence[Sequence[Point]]


# By the token of a stretch of an editor's notes: all else that decided how it was shown, and how.
_shown_before: WeakKeyDictionary[object, tuple[object, list[ShownNote]]] = WeakKeyDictionary()


def beat_widths_needed(notes: Sequence[ShownNote]) -> list[float]:
    """For each syllable, the width of a beat at which it fits in its note."""
    labels = {each.label for each in notes}
    widths = {label: text_width(label, _SMALLEST + 1) + _PADDING for label in labels}
    return [widths[each.label] / (each.end - each.start or 0.01) for each in notes if each.label]


def reach_of(notes: Sequence[ShownNote]) -> range:
    """The lanes from the lowest to the highest that some notes touch."""
    pitches = [each.pitch for each in notes]
    for each in filter(_BENDS, notes):
        pitches += (each.pitch + round(cents / 100) for part in each.bends for _, cents in part)
    return range(min(pitches), max(pitches) + 1) if pitches else range(0)


def shown_notes(
    voice: Voice,
    number: int,
    columns: Columns,
    bends: Mapping[int, Sequence[Sequence[Point]]],
    text: str,
) -> list[ShownNote]:
    """How each note of the voice with a number is shown. `text` is the song's, or empty.

    They are made from its columns, since an editor's analysis makes a `Note` only when asked.
    """
    stretches = voice.notes.stretches() if isinstance(voice.notes, LazyNotes) else []
    openings = {columns.lyrics[stretch.start] for _, stretch in stretches[1:]}
    # A `"+"` in quotes may open a stretch, and is drawn as part of the word before.
    if stretches and openings.isdisjoint((HOLD_VOWEL, NEXT_SYLLABLE)):
        shown: list[ShownNote] = []
        for token, stretch in stretches:
            setting = number, columns.onsets[stretch.start], voice.language, bool(text)
            earlier, notes = _shown_before.get(token, (None, []))
            if setting != earlier:
                notes = _unbent(voice, number, columns, stretch, text)
                _shown_before[token] = setting, notes
            shown += notes
    else:
        shown = _unbent(voice, number, columns, slice(0, len(voice.notes)), text)
    for index, parts in bends.items():
        if parts:
            shown[index] = shown[index]._replace(bends=parts)
    return shown


def _unbent(
    voice: Voice, number: int, columns: Columns, stretch: slice, text: str
) -> list[ShownNote]:
    """How a stretch of whole words is shown, but for its bends."""
    onsets, ends, pitches, lyrics, options = Columns._make(at[stretch] for at in columns)
    held_from: list[int | None] = [None] * len(lyrics)
    is_slurred = [False] * len(lyrics)
    for index, lyric in enumerate(lyrics):
        if lyric == HOLD_VOWEL and index and ends[index - 1] == onsets[index]:
            held_from[index] = columns.pitches[stretch.start + index - 1]
            is_slurred[index] = voice.notes[stretch.start + index].origin is Origin.SLURRED
    labels = map(drawable, _labels(voice, columns, stretch, text))
    fields = repeat(number), onsets, ends, pitches, lyrics, labels, held_from, is_slurred, options
    return list(map(ShownNote, *fields, repeat(())))


def _labels(voice: Voice, columns: Columns, stretch: slice, text: str) -> list[str]:
    """Each note's syllable. A word on one note is its lyric, and a longer one is cut."""
    lyrics = columns.lyrics[stretch]
    labels = ["" if each in _NO_WORD else each for each in lyrics]
    for word in words_among(lyrics, stretch.start) if NEXT_SYLLABLE in lyrics else ():
        if len(word.notes) > 1:
            language = columns.options[word.notes[0]].language or voice.language
            typed = as_typed(word, voice.notes, text)
            parts = typed or hyphenated(word.text, language, len(word.notes))
            for index, part in zip(word.notes, parts, strict=True):
                labels[index - stretch.start] = part
    return labels


def draw_notes(
    frame: Frame, notes: Sequence[ShownNote], numbers: Sequence[int], avoid: Sequence[Text]
) -> list[Shape]:
    """Draw notes and their syllables, clear of the texts in `avoid`. Earlier voices lie on top.

    Each note's shapes carry its number.
    """
    stacked: dict[tuple[float, int], int] = {}
    layers: dict[int, list[Shape]] = {}
    taken = [Box(t.x, t.y - 8, text_width(t.text, t.size, t.bold), 8, "") for t in avoid]
    outside, marked, slurs = [], [], []
    last_boxes: dict[int, Box] = {}
    for sung, number in zip(notes, numbers, strict=True):
        place = (sung.start, sung.pitch)
        depth = stacked[place] = stacked.get(place, -1) + 1
        box = _box(frame, sung, number, min(depth, _DEEPEST_STACK))
        taken.append(box)
        layer = layers.setdefault(sung.voice, [])
        if sung.held_from in frame.pitches and sung.start > frame.start:
            # A stroke joins it to the note whose vowel it holds.
            top, bottom = sorted((frame.y(sung.held_from or 0), frame.y(sung.pitch)))
            taken.append(Box(box.x - 2, top - 1.5, 2.5, bottom - top + 3, box.ink, 1))
            layer.append(taken[-1])
            if sung.is_slurred and not depth:
                slurs += signs.slur(last_boxes[sung.voice], box)
        last_boxes[sung.voice] = box
        bends = list(_bend_lines(frame, sung))
        # A way in that shows outside the note passes behind it, and so spares its syllable.
        behind = [line for line in bends[:1] if sung.label and _enters(line, box)]
        layer += (*behind, box, *bends[len(behind) :])
        if sung.options.accent or sung.options.fermata:
            marked.append((sung, box._replace(y=frame.y(sung.pitch) - _NOTE_HEIGHT / 2)))
        if sung.label and not depth and sung.start >= frame.start:
            if inside := _label_inside(sung.label, box):
                layer.append(inside)
            elif len(notes) <= _CROWDED:
                outside.append((sung, box))
    shapes = [shape for layer in reversed(layers.values()) for shape in layer]
    shapes += _signs(frame, marked, taken)
    written: set[tuple[float, str]] = set()
    for sung, box in outside:
        # Voices that sing a word together need it only once.
        if (sung.start, sung.label) in written:
            continue
        if label := _label_outside(frame, sung.label, box, taken):
            shapes.append(label)
            written.add((sung.start, sung.label))
    # The stroke shows a slur too, so its arc gives way to notes and words.
    return shapes + [arc for arc in slurs if len(notes) <= _CROWDED and _is_clear(arc, taken)]


def _is_clear(line: Line, taken: Sequence[Box]) -> bool:
    (left, _), (right, _) = line.points[0], line.points[-1]
    near = [box for box in taken if box.x < right and box.x + box.width > left]
    return not any(_overlap(Box(x, y, 0, 0, ""), box) for x, y in line.points for box in near)


def _enters(bend: Line, note: Box) -> bool:
    """Whether a bend comes from outside a note's start, and is over before its end."""
    (left, first), (right, _) = bend.points[0], bend.points[-1]
    is_outside = not note.y <= first <= note.y + note.height
    return is_outside and left <= note.x and right < note.x + note.width


def _bend_lines(frame: Frame, sung: ShownNote) -> Iterator[Line]:
    for part in sung.bends:
        start, end = signs.row_part(frame, part)
        if start < end:
            shown = curve_between(part, start, end)
            yield signs.bend_line(frame, sung.pitch, shown, f"bend{sung.voice % VOICE_INKS}")


def _signs(frame: Frame, marked: Sequence[tuple[ShownNote, Box]], taken: list[Box]) -> list[Shape]:
    """Draw accents and fermatas, each in the first free place above its note, and take it."""
    accented = [box for sung, box in marked if sung.options.accent and sung.start >= frame.start]
    held = [box for sung, box in marked if sung.options.fermata and sung.end < frame.end + 1e-9]
    shapes: list[Shape] = []
    for draw, boxes in ((signs.accent, accented), (signs.fermata, held)):
        # Notes that lie too close for a sign each share the one above them all.
        rooms: set[Box] = set()
        for box in boxes:
            _, room = draw(box, box.y - 2)
            room = _raised(room, taken[:_MOST_AVOIDED], frame.top, rooms)
            if room not in rooms:
                sign, _ = draw(box, room.y + room.height)
                shapes += sign
                taken.append(room)
                rooms.add(room)
    return shapes


def _raised(room: Box, taken: Sequence[Box], top: float, shared: Container[Box]) -> Box:
    """Move a sign's room up until it is free or at the row's top, or meets a `shared` one."""
    for other in sorted(taken, key=lambda box: -box.y):
        if _overlap(room, other):
            if other in shared:
                return other
            room = room._replace(y=max(other.y - 2 - room.height, top))
    return room


def _box(frame: Frame, sung: ShownNote, number: int, depth: int) -> Box:
    left, right = frame.x(sung.start), frame.x(sung.end)
    is_breath = sung.lyric == BREATH
    height = _NOTE_HEIGHT / 2 if is_breath else _NOTE_HEIGHT
    top = frame.y(sung.pitch) - height / 2 + depth * _UNISON_STEP
    ink = f"{'faint' if is_breath else 'voice'}{sung.voice % VOICE_INKS}"
    width = max(right - left - 1.5, 1.5)
    return Box(left + 1, top, width, height, ink, min(4, width / 2), number)


def _label_inside(label: str, box: Box) -> Text | None:
    width = text_width(label, 1) or 1
    size = min(_SIZE, int(2 * (box.width - 3) / width) / 2)
    if size < _SMALLEST:
        return None
    indent = min(_PADDING, (box.width - width * size) / 2)
    baseline = box.y + box.height / 2 + 0.34 * size
    is_tight = indent + 1.2 * width * size > box.width
    return Text(box.x + indent, baseline, label, size, "lyric", tight=is_tight, note=box.note)


def _label_outside(frame: Frame, label: str, note: Box, taken: list[Box]) -> Text | None:
    """Put a syllable in the nearest free place above or below its note, and take that place."""
    label = shortened(label, _WIDEST_OUTSIDE, _OUTSIDE_SIZE, True)
    width, height = text_width(label, _OUTSIDE_SIZE, True), _OUTSIDE_SIZE + 1
    near = [
        box
        for box in taken
        if box.x < note.x + note.width + width + 2 and box.x + box.width > note.x - width - 2
    ]
    above, below = note.y - height - 1, note.y + note.height + 1
    centred = note.x + (note.width - width) / 2
    for y in (above, below, above - height, below + height):
        for wanted in (centred, note.x, note.x + note.width - width):
            x = max(min(wanted, frame.right + 8 - width), frame.left + 1)
            place = Box(x - 1, y, width + 2, height, "")
            is_in_row = frame.top <= y <= frame.bottom - height + 4
            if is_in_row and not any(_overlap(place, box) for box in near):
                taken.append(place)
                written = Text(x, y + height - 2.5, label, _OUTSIDE_SIZE, note.ink, True)
                return written._replace(tight=True, note=note.note)
    return None


def _overlap(one: Box, other: Box) -> bool:
    return (
        one.x < other.x + other.width
        and other.x < one.x + one.width
        and one.y < other.y + other.height
        and other.y < one.y + one.height
    )

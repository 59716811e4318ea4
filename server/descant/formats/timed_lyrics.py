"""Timed lyrics for videos and players: LRC and SubRip, a caption for each line or phrase."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from descant.formats.caption_breaks import FULL_STOPS, SungLine, WordedNote, by_phrases
from descant.formats.exported import Exported
from descant.formats.typed_words import SongText, TypedWord, space_before
from descant.lyrics.scripts import KANA
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin, Score, Voice
from descant.score.prominence import by_prominence
from descant.score.time import Bars, Clock, Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import letters_key
from descant.source.wording import count, first_few, quoted

# After whatever the notation lets a reading stand for: 空(そら), 1(いち), は(わ).
_READING = re.compile(
    rf"(?<=[^\W_{KANA}])[(（][ぁ-ヿ\s]+[)）]|(?<=は)[(（]わ[)）]|(?<=へ)[(（]え[)）]"
)
# Neither format has escapes, so what a player would take for a tag becomes a look-alike.
_LRC_SIGNS = str.maketrans("[]<>", "［］＜＞")
_SRT_SIGNS = str.maketrans("<>{}\\", "＜＞｛｝＼")
# In seconds. A shorter pause would only make the screen flicker.
_SHORTEST_BLANK = 1.0
# In beats. An exception's note is on no line of the tune, so a rest this long opens one.
_SHORTEST_BREAK = 1
# Different syllables, by which a line of words is told from a held `ooh`.
_FEWEST_FOR_A_LINE = 3


class Cue(NamedTuple):
    onset: Fraction
    end: Fraction
    text: str
    # Without its breaths.
    sung: SungLine


def lrc_of(score: Score, text: SongText) -> Exported:
    cues, remarks = _cues(score, text, _LRC_SIGNS)
    clock = score.clock()
    lines = [f"[ti:{_one_line(score.title).translate(_LRC_SIGNS)}]"]
    for cue, following in zip(cues, [*cues[1:], None], strict=True):
        end = clock.seconds(cue.end)
        lines.append(_lrc_time(clock.seconds(cue.onset)) + cue.text)
        if following is None or clock.seconds(following.onset) - end >= _SHORTEST_BLANK:
            lines.append(_lrc_time(end))
    return Exported(_encoded(lines), remarks)


def srt_of(score: Score, text: SongText) -> Exported:
    cues, remarks = _cues(score, text, _SRT_SIGNS)
    clock = score.clock()
    lines = []
    for number, cue in enumerate(cues, 1):
        times = f"{_srt_time(clock, cue.onset)} --> {_srt_time(clock, cue.end)}"
        lines += [str(number), times, cue.text, ""]
    return Exported(_encoded(lines), remarks)


def _encoded(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _lrc_time(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"[{minutes:02}:{hundredths // 100:02}.{hundredths % 100:02}]"


def _srt_time(clock: Clock, beat: Fraction) -> str:
    seconds, thousandths = divmod(round(clock.seconds(beat) * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{thousandths:03}"


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _cues(score: Score, text: SongText, signs: dict[int, int]) -> tuple[list[Cue], list[str]]:
    """Collect the main voice's lines, and those of the others that are heard by themselves."""
    cues: list[Cue] = []
    remarks = ["Timed lyrics hold the words and their times, and none of the music."]
    for voice in by_prominence(score.voices):
        hidden = []
        for cue in _voice_cues(score, voice, text):
            first = bisect_right(cues, cue.onset, key=attrgetter("end"))
            stop = bisect_left(cues, cue.end, first, key=attrgetter("onset"))
            if shown := _shown_with(cue, cues[first:stop]):
                cues[first:stop] = shown
            else:
                hidden.append(quoted(cue.text))
        if hidden:
            name, words = quoted(voice.name), first_few(list(dict.fromkeys(hidden)))
            remarks += [
                f"Left out: {count(len(hidden), 'line')} that {name} sings under other words.",
                f"There {name} sings {words}.",
            ]
    if not cues:
        raise DescantError("the song has no words to time, so nothing was written")
    safe = [cue._replace(text=cue.text.translate(signs)) for cue in cues]
    if safe != cues:
        remarks.append("Signs that a player would read as tags are written in their wide forms.")
    return safe, remarks


def _shown_with(cue: Cue, under: list[Cue]) -> list[Cue]:
    """What to show where a line is sung during others: none if its words must be left out."""
    if not under:
        return [cue]
    is_shown = letters_key(cue.text) in letters_key("".join(each.text for each in under))
    if not is_shown and (trimmed := _after_overlap(cue, under)):
        return [trimmed, cue]
    is_alone = _is_mostly_alone(cue, under)
    free = zip(
        [cue.onset, *(each.end for each in under)],
        [*(each.onset for each in under), cue.end],
        strict=True,
    )
    onset, end = max(free, key=lambda gap: gap[1] - gap[0])
    if is_alone and 3 * (end - onset) >= cue.end - cue.onset:
        return sorted([*under, cue._replace(onset=onset, end=end)], key=attrgetter("onset"))
    if is_shown:
        return under
    is_over_a_vowel = len(_syllables(*under)) == 1 and len(_syllables(cue)) >= _FEWEST_FOR_A_LINE
    if not (is_alone or is_over_a_vowel):
        return []
    host = max(under, key=lambda each: min(each.end, cue.end) - max(each.onset, cue.onset))
    first, second = (cue, host) if is_over_a_vowel else (host, cue)
    both = host._replace(text=f"{first.text} / {second.text}")
    return [both if each is host else each for each in under]


def _is_mostly_alone(cue: Cue, under: Sequence[Cue]) -> bool:
    """Whether half of its syllables start while none of the other lines' notes sounds."""
    others = [note for each in under for note, _ in each.sung]
    starts = [note.onset for note, word in cue.sung if word.text]
    before = (bisect_right(others, start, key=attrgetter("onset")) for start in starts)
    alone = sum(
        not at or others[at - 1].end <= start for at, start in zip(before, starts, strict=True)
    )
    return 2 * alone >= len(starts)


def _syllables(*cues: Cue) -> set[str]:
    return {letters_key(word.text) for cue in cues for _, word in cue.sung if word.text}


def _after_overlap(cue: Cue, under: Sequence[Cue]) -> Cue | None:
    """Shorten the line before, if a duet's answer starts under its last note. Else None."""
    before = under[0]
    is_answer = len(under) == 1 and cue.end > before.end
    is_late = 4 * (before.end - cue.onset) <= before.end - before.onset
    return before._replace(end=cue.onset) if is_answer and is_late else None


def _voice_cues(score: Score, voice: Voice, text: SongText) -> Iterator[Cue]:
    bars = score.bars()
    first_bars = {section.first_bar for section in score.sections}

    def section_if_attached(line: SungLine) -> int | None:
        is_attached = not any(word.line for _, word in line)
        return score.section_number_at(line[0].note.beat_in_section) if is_attached else None

    lines: list[SungLine] = []
    for section, run in groupby(_lines(voice, text), section_if_attached):
        typed = list(run)
        lines += typed if section is None else by_phrases(typed)
    pickup: SungLine = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if following and _is_pickup(line, following[0].note, bars, first_bars):
            pickup += line
        else:
            yield from _cue(pickup + line)
            pickup = []


def _is_pickup(line: SungLine, following: Note, bars: Bars, first_bars: set[int]) -> bool:
    """Tell whether a line starts late in a section's last bar, and runs on into the next.

    `Note.until_downbeat` can't tell: these notes may be written at the end of the earlier section.
    """
    (first, opening), (last, closing) = line[0], line[-1]
    bar = bars.at(first.onset)
    if bar + 1 not in first_bars or any(
        at in closing.text[-1:] + closing.after for at in FULL_STOPS
    ):
        return False
    # The rest of its last word may be on the next line, past the downbeat.
    latest = max(note.onset for note, word in line if word.line == opening.line)
    is_upbeat = bars.start(bar) < first.onset and latest < bars.start(bar + 1)
    return is_upbeat and bars.start(bar + 1) <= last.end == following.onset


def _lines(voice: Voice, text: SongText) -> Iterator[SungLine]:
    """Group a voice's notes by the line of lyrics that they sing."""
    line: SungLine = []
    is_open = False
    source = None
    for note, word in zip(voice.notes, text.words_of(voice), strict=True):
        if note.lyric_span is None:
            if line and note.lyric == HOLD_VOWEL:
                # A slur makes the syllable before it last longer.
                held, typed = line[-1]
                line[-1] = WordedNote(held._replace(duration=note.end - held.onset), typed)
            continue
        goes_on = is_open or note.lyric in (HOLD_VOWEL, NEXT_SYLLABLE)
        if line and not goes_on and _starts_line(note, word, line, source, text):
            yield line
            line, source = [], None
        line.append(WordedNote(note, word))
        is_open = word.joins_next if word.text else is_open
        # A line that ends within a word takes the rest of that word, and no more.
        source = source if goes_on else word.line or source
    if line:
        yield line


def _starts_line(
    note: Note, word: TypedWord, sung: SungLine, source: object, text: SongText
) -> bool:
    if word.line and source:
        # A copy of some bars may come back to the middle of the same line.
        last_note, last = sung[-1]
        goes_back = last.line == word.line and word.place < last.place
        goes_back = goes_back or note.lyric_span == last_note.lyric_span
        return word.line != source or word.opens_line or goes_back
    before = next((each for each, _ in reversed(sung) if not _is_added(each)), None)
    if before is None or _is_added(note):
        return note.onset - sung[-1].note.end >= _SHORTEST_BREAK
    if Origin.CUT in (note.origin, before.origin) and note.span == before.span:
        return False
    start, earlier = note.span_in_tune.start, before.span_in_tune.start
    (row, _), (earlier_row, _) = text.index.locate(start), text.index.locate(earlier)
    return row != earlier_row or start <= earlier


def _is_added(note: Note) -> bool:
    return note.replaces is not None and note.replaces.span is None


def _cue(line: SungLine) -> Iterator[Cue]:
    """Yield a line's cue, with its words spaced as they were typed, if it has any words."""
    pieces = []
    before = None
    is_open = False
    for _, word in line:
        if before is None:
            # What precedes a line's first word belongs to it from the last space on.
            gap = word.gap if word.opens_line else re.split(r"[\s)）]", word.gap)[-1]
        elif word.line is None or word.opens_line or word.line != before.line:
            space = space_before(word.text)
            gap = _closing(before) + space + (word.gap if word.opens_line else "")
        else:
            gap = word.gap
        # The spaces around a bar line part no words in a script that has no spaces.
        gap = re.sub(r"\s*[|｜]\s*", space_before(word.text), gap)
        pieces += ["".join(gap.split()) if is_open or not word.text else gap, word.text]
        is_open = word.joins_next if word.text else is_open
        before = word
    if before and any(word.text for _, word in line):
        whole = _one_line(_READING.sub("", "".join(pieces) + _closing(before)))
        sung = [each for each in line if each.note.lyric != BREATH]
        yield Cue(sung[0].note.onset, sung[-1].note.end, whole, sung)


def _closing(word: TypedWord) -> str:
    return re.split(r"[\w|｜¿¡(（]", word.after)[0].rstrip()

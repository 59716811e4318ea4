"""What the singers of a MusicXML score sing, verse by verse."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading
from import_checks.languages import language_of
from import_checks.musicxml_form import PlayedBar, repeat_starts, route_of, starts_of
from import_checks.musicxml_page import PageBar, PageLyric, PageNote, PagePart, page_of

_SINGER = re.compile(
    r"(?i)sopr|alt|t[eé]nor|bass|bari|mezzo|cant|voi[cx]|voc|stimm|cho|men$|^(Ct|[SATB])\W*$"
)
_INSTRUMENT = re.compile(
    r"(?i)^(?!(sopran|alt|tenor|bass)o? (viol|contin))"
    r".*(pian|klavier|org[ae]|harp|viol|cell|contrab|double|bassoon|sax|trombone|clarinet|contin)"
)
# A line of words is a verse if it is under this share of a passage's syllables.
_VERSE_SHARE = 0.2
# So many syllables in a row that only another verse has are a refrain.
_REFRAIN = 6
_FEWEST_WORDS = 12


class Pass(NamedTuple):
    """One playing of a bar."""

    index: int
    start: Fraction
    number: str
    # The lines of words around it, and which time through them this is, from 0.
    passage: range
    visit: int
    turn: int


class Heard(NamedTuple):
    note: PageNote
    played: Pass
    verse: int
    lyric: PageLyric | None


def read(data: bytes) -> Reading | None:
    if (page := page_of(data)) is None:
        return None
    bars, parts = page
    most = max(map(_syllable_count, parts))
    # A few words are a direction, or a title that was typed as a lyric.
    worded = [
        part
        for part in parts
        if _syllable_count(part) >= (most / 4 if _INSTRUMENT.search(part.name) else min(most, 4))
    ]
    if most < 3:
        return Reading([])
    lead = max(worded, key=_syllable_count)
    small = [part for part in parts if _is_small_staff(part, lead, worded)]
    worded = [part for part in worded if part not in small]
    for part in small:
        _add_verse_staff(lead, part)
    for part in worded:
        _number_verse_voices(part)
    language = _drop_translations(bars, worded, lead)
    passes = _passes(bars, parts, worded, lead)
    voices, spare = [], []
    for part in parts:
        is_named = _SINGER.search(part.name) and not _INSTRUMENT.search(part.name)
        if part in worded or (is_named and any(part.bars) and part not in small):
            own, others = _singers_of(part, passes, part in worded)
            voices += [_borrowing(voice) for voice in own] if part is not lead else own
            spare += others
    slack = 0.2 if any(bar.is_swung for bar in bars) else 0.02
    return Reading(voices, language, spare, slack, slack)


def _notes(part: PagePart) -> Iterator[PageNote]:
    return (note for notes in part.bars for note in notes)


def _syllable_count(part: PagePart) -> int:
    return sum(bool(note.lyrics) for note in _notes(part))


def _is_small_staff(part: PagePart, lead: PagePart, worded: Sequence[PagePart]) -> bool:
    """Tell whether a part is a few bars of other notes for a singer who has a full staff."""
    full = [each for each in worded if 4 * sum(map(bool, each.bars)) >= sum(map(bool, lead.bars))]
    names = {each.name for each in full} | ({"Voice"} if len(full) == 1 else set())
    is_named = part.name in names or re.search(r"(?i)ossia|cutaway|facil|\bv\. ?\d", part.name)
    return bool(is_named) and 4 * sum(map(bool, part.bars)) < sum(map(bool, lead.bars))


def _add_verse_staff(lead: PagePart, small: PagePart) -> None:
    """Give the singer a small staff that is named for one verse. Any other is not sung."""
    if named := re.search(r"(?i)\bv(?:erse|\.) ?(\d)", small.name):
        for notes, own in zip(lead.bars, small.bars, strict=True):
            for note in own:
                note.only_in = int(named[1])
                note.lyrics = dict(zip([note.only_in], note.lyrics.values(), strict=False))
            notes += own


def _borrowing(voice: ExpectedVoice) -> ExpectedVoice:
    """Let a voice of an ensemble take another's words in bars where it has none, between words."""
    notes, is_open = [], False
    for _, found in groupby(voice.notes, lambda note: note.bar):
        bar = list(found)
        spoken = [note for note in bar if note.syllable]
        notes += [note._replace(may_borrow=not (spoken or is_open)) for note in bar]
        is_open = spoken[-1].joins_next if spoken else is_open
    return voice._replace(notes=notes)


def _words_of(notes: Iterable[PageNote], line: int) -> list[str]:
    lyrics = (note.lyrics[line] for note in notes if line in note.lyrics)
    text = "".join(each.text + " " * (each.syllabic in ("single", "end")) for each in lyrics)
    return re.sub("[-\xad]", "", text).split()


def _number_verse_voices(part: PagePart) -> None:
    """Where a voice's words start with a verse's number and run beside another's, they are it."""
    places = Counter(
        (index, note.onset, line)
        for index, notes in enumerate(part.bars)
        for note in notes
        for line in note.lyrics
    )
    for voice in sorted({note.voice for note in _notes(part)}, key=int)[1:]:
        own = [(n, note) for n, bar in enumerate(part.bars) for note in bar if note.voice == voice]
        labels = {lyric.label for _, note in own for lyric in note.lyrics.values()} - {0}
        beside = [places[n, note.onset, 1] > 1 for n, note in own if 1 in note.lyrics]
        if len(labels) == 1 and labels != {1} and 2 * sum(beside) > len(beside):
            for _, note in own:
                note.lyrics = {min(labels): note.lyrics[1]} if 1 in note.lyrics else {}
                note.only_in = min(labels)


def _drop_translations(bars: Sequence[PageBar], parts: Sequence[PagePart], lead: PagePart) -> str:
    """Take out the lines that are in another language than the first, and return that one."""
    lines = sorted({line for note in _notes(lead) for line in note.lyrics})
    languages = {line: language_of(_words_of(_notes(lead), line)) for line in lines}
    language = next(filter(None, languages.values()), "")
    first = next((line for line in lines if languages[line]), 1)
    for line in lines:
        under = [note for note in _notes(lead) if line in note.lyrics]
        if line == first or 2 * sum(first in note.lyrics for note in under) <= len(under):
            continue
        # A line may be a verse while the stack is deep, and a translation where it is shallow.
        depths = [max(map(len, (n.lyrics for n in notes)), default=0) for notes in lead.bars]
        for is_deep in (True, False):
            span = [n for n in range(len(bars)) if (depths[n] > 2) == is_deep]
            words = _words_of((note for n in span for note in lead.bars[n]), line)
            own = language_of(words) if len(words) >= _FEWEST_WORDS else ""
            if (own or languages[line]) not in ("", language):
                for note in (note for part in parts for n in span for note in part.bars[n]):
                    note.lyrics.pop(line, None)
    return language


def _stacks(part: PagePart, passage: range) -> list[set[int]]:
    """The lines of words that have a syllable at each place."""
    stacks: dict[tuple[int, Fraction], set[int]] = {}
    for index in passage:
        for note in part.bars[index]:
            stacks.setdefault((index, note.onset), set()).update(note.lyrics)
    return [stack for stack in stacks.values() if stack]


def _verses(part: PagePart, passage: range) -> list[int]:
    """The lines of words that are stacked in a passage, or else its fullest line."""
    stacks = _stacks(part, passage)
    counts = Counter(line for stack in stacks for line in stack)
    full = sorted(line for line in counts if counts[line] >= _VERSE_SHARE * len(stacks))
    is_stacked = sum(len(stack) > 1 for stack in stacks) >= _VERSE_SHARE * len(stacks)
    return full if is_stacked else [line for line, _ in counts.most_common(1)]


def _passages(route: Sequence[PlayedBar]) -> dict[int, range]:
    """For each bar, the bars that are always played with it."""
    edges = {0, max(bar.index for bar in route) + 1, route[-1].index + 1}
    for one, other in pairwise(route):
        if other.index != one.index + 1 or bool(one.turn) != bool(other.turn):
            edges |= {one.index + 1, other.index}
    return {n: range(*span) for span in pairwise(sorted(edges)) for n in range(*span)}


def _passes(
    bars: Sequence[PageBar], parts: Sequence[PagePart], worded: Sequence[PagePart], lead: PagePart
) -> list[Pass]:
    """Play the score so that every verse is sung: its repeat again, or else all of it again."""
    route, rounds = route_of(bars, {}), 1
    passages, visits = _passages(route), Counter(bar.index for bar in route)
    lacking = {
        passage: len(_verses(lead, passage))
        for passage in set(passages.values())
        if len(_verses(lead, passage)) > visits[passage.start] > 0
    }
    stacked = sum(
        len(stack) > visits[each.start] for each in lacking for stack in _stacks(lead, each)
    )
    if stacked >= _VERSE_SHARE * len(_stacks(lead, range(len(bars)))):
        repeats = repeat_starts(bars).items()
        inside = {each: [s for e, s in repeats if s <= each.start <= e] for each in lacking}
        in_endings = {bar.index for bar in route if bar.turn}
        body = [each for each in lacking if each.start not in in_endings]
        if body and all(inside[each] for each in body):
            more = sorted((lacking[each] - visits[each.start], inside[each][0]) for each in body)
            route = route_of(bars, {start: count for count, start in more})
        else:
            rounds = max(-(-lacking[each] // visits[each.start]) for each in lacking)
    passages, route = _passages(route), route * rounds
    starts = starts_of([bar.index for bar in route], parts, [lead, *worded])
    seen: Counter[int] = Counter()
    passes = []
    for (index, turn), start in zip(route, starts, strict=True):
        visit = seen[index]
        if rounds > 1 and len(_verses(lead, passages[index])) <= rounds:
            visit //= visits[index]
        number = bars[index].number
        passes.append(Pass(index, start, number, passages[index], visit, turn * (rounds == 1)))
        seen[index] += 1
    return passes


def _verse(part: PagePart, played: Pass, passes: Counter[int]) -> int:
    verses = _verses(part, played.passage) or [1]
    counts = Counter(line for n in played.passage for note in part.bars[n] for line in note.lyrics)
    if len(verses) < passes[played.index] and len(counts) > len(verses) and verses[0] == 1:
        # A few changed words for a later pass.
        verses = sorted(counts)
    if played.turn in verses and len(verses) > passes[played.index]:
        return played.turn
    return verses[played.visit % len(verses)]


def _overlap(one: PageNote, other: PageNote) -> bool:
    return one.onset < other.end and other.onset < one.end


def _singers_of(
    part: PagePart, passes: Sequence[Pass], has_words: bool
) -> tuple[list[ExpectedVoice], list[ExpectedNote]]:
    """A part's voices, and the notes that are in none of them."""
    counts = Counter(note.voice for note in _notes(part) if note.lyrics or not has_words)
    main = min((v for v in counts if 2 * counts[v] >= max(counts.values())), key=int)
    staves = {note.staff for note in _notes(part) if note.voice in counts}
    visits = Counter(played.index for played in passes)
    verses: dict[tuple[range, int, int], int] = {}
    first: list[Heard] = []
    others: dict[str, list[Heard]] = {}
    for played in passes:
        key = played.passage, played.visit, played.turn
        verse = verses[key] = verses.get(key) or _verse(part, played, visits)
        notes = [note for note in part.bars[played.index] if note.only_in == verse]
        notes = notes or [note for note in part.bars[played.index] if not note.only_in]
        before = (
            first[-1].note.voice if first and first[-1].played.index + 1 == played.index else ""
        )
        line = _main_line([n for n in notes if n.staff in staves], main, verse, before)
        first += [Heard(note, played, verse, note.lyrics.get(verse)) for note in line]
        for note in notes:
            if not any(n.voice == note.voice and n.onset == note.onset for n in line) and (
                note.staff in staves or not _INSTRUMENT.search(part.name)
            ):
                heard = Heard(note, played, verse, note.lyrics.get(verse))
                others.setdefault(note.voice, []).append(heard)
    voices = [ExpectedVoice(part.name, _expected(first, has_words))]
    spare = []
    for name, line in others.items():
        # A second singer has words of their own under many notes.
        if sum(bool(each.lyric) for each in line) > max(sum(bool(e.lyric) for e in first) / 4, 8):
            voices.append(ExpectedVoice(f"{part.name} {name}", _expected(line, has_words)))
    for line in (first, *others.values()):
        spare += _spare(line)
    return voices, spare


def _main_line(notes: Sequence[PageNote], main: str, verse: int, before: str) -> list[PageNote]:
    """The notes of a bar that the first singer takes: those with the words, and those between.

    `before` is the voice in which the bar before has left the singer.
    """
    line: list[PageNote] = []
    for note in sorted((n for n in notes if verse in n.lyrics), key=lambda n: n.voice != main):
        clashes = [other for other in line if _overlap(note, other)]
        if all(_divides(note, other, notes) or _divides(other, note, notes) for other in clashes):
            line.append(note)
    line.sort(key=lambda note: note.onset)
    line = [
        replace(note, end=min(note.end, following.onset)) if following else note
        for note, following in zip(line, [*line[1:], None], strict=False)
    ]
    for onset in sorted({note.onset for note in notes}):
        last = max((n for n in line if n.onset < onset), key=lambda n: n.onset, default=None)
        voice = (last.voice if last.end == onset else "") if last else "" if onset else before
        free = [
            note
            for note in notes
            if note.onset == onset
            and (note.lyrics or note.voice in (main, voice))
            and not any(_overlap(note, other) for other in line)
        ]
        line += sorted(free, key=lambda n: (n.is_small, n.voice != voice, n.voice != main))[:1]
    return sorted(line, key=lambda note: note.onset)


def _divides(later: PageNote, note: PageNote, notes: Sequence[PageNote]) -> bool:
    """Tell whether another voice cuts a note short for one more syllable."""
    return note.onset < later.onset and any(
        (other.voice, other.onset, other.pitches) == (later.voice, note.onset, note.pitches)
        and not other.lyrics
        for other in notes
    )


def _with_refrains(line: Sequence[Heard]) -> list[Heard]:
    """Give each long run of syllables that only another verse has to this one too."""
    filled = list(line)
    worded = [index for index, each in enumerate(line) if each.note.lyrics]
    for (has_own, _), found in groupby(worded, lambda n: (bool(line[n].lyric), line[n].verse)):
        run = list(found)
        lines = {other for index in run for other in line[index].note.lyrics}
        if not has_own and len(run) >= _REFRAIN and len(lines) == 1:
            for index in run:
                filled[index] = line[index]._replace(lyric=line[index].note.lyrics[min(lines)])
    return filled


def _joins(lyric: PageLyric, following: PageLyric | None) -> bool:
    """A word goes on if both syllables say so, or if one does and nothing speaks against it."""
    if following is None or re.search(r"[.!?]$", lyric.text):
        return False
    if lyric.syllabic not in ("begin", "middle"):
        return bool(re.match(r"[-–‒]\s*[a-zà-ÿ]", following.text)) and not lyric.is_stopped
    is_capital = following.text.strip("\"'“«")[:1].isupper() and not lyric.text.isupper()
    return following.syllabic in ("middle", "end") or not (lyric.is_stopped or is_capital)


def _plain(each: Heard, pitch: int) -> ExpectedNote:
    start, note = each.played.start, each.note
    edges = float(start + note.onset), float(start + note.end)
    return ExpectedNote(*edges, pitch, bar=each.played.number, graces=note.graces)


def _expected(line: Sequence[Heard], has_words: bool) -> list[ExpectedNote]:
    line = _with_refrains(line)
    spoken = [index for index, each in enumerate(line) if each.lyric and has_words]
    following = {one: line[other].lyric for one, other in pairwise(spoken)}
    notes: list[ExpectedNote] = []
    for index, each in enumerate(line):
        note, lyric = _plain(each, each.note.pitches[0]), each.lyric if has_words else None
        before = line[index - 1].note
        touches = bool(notes) and abs(notes[-1].end - note.onset) < 0.02
        is_same = touches and notes[-1].pitch == note.pitch
        is_tied = is_same and note.pitch in before.ties | each.note.tied
        # Only another verse has a syllable here, so this one holds, rests or borrows.
        is_open = bool(each.note.lyrics and not lyric) or (each.note.is_small and not lyric)
        if is_same and not lyric and (is_tied or is_open):
            ends = [*notes[-1].other_ends, notes[-1].end] * bool(is_open or note.graces)
            notes[-1] = notes[-1]._replace(end=note.end, other_ends=ends)
            continue
        if lyric:
            joins = _joins(lyric, following.get(index))
            note = note._replace(syllable=lyric.text, joins_next=joins)
        is_after_doubt = not lyric and touches and notes[-1].is_optional
        notes.append(note._replace(is_optional=is_open or is_after_doubt))
    return notes


def _spare(line: Sequence[Heard]) -> list[ExpectedNote]:
    """Every note of a line, once with each verse's words, as any of them may be borrowed."""
    notes = [
        _plain(each, pitch)
        for each in line
        for pitch in (*each.note.pitches, *each.note.small_pitches)
    ]
    for verse in sorted({verse for each in line for verse in each.note.lyrics}):
        spoken = [each for each in line if verse in each.note.lyrics]
        lyrics = [each.note.lyrics[verse] for each in spoken]
        for each, lyric, following in zip(spoken, lyrics, [*lyrics[1:], None], strict=True):
            note = _plain(each, each.note.pitches[0])
            notes.append(note._replace(syllable=lyric.text, joins_next=_joins(lyric, following)))
    return notes

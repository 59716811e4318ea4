"""Picks the notes of a song that a lyric is sung on, and gives them to the fit as a tune."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from descant.edit.rewording.places import Places, Turn, WordPlace
from descant.fitting.tune import FitNote, Slur, Tune
from descant.language.analysis import Analysis
from descant.language.outline import LEADS
from descant.score.model import NO_WORDS
from descant.score.time import Fraction
from descant.source.grouping import grouped, rows_while

# So many different syllables are words, and fewer are what a program or an `ooh` puts there.
_A_TEXT = 5
# Of the notes of a tune whose words are not known, the share that has a syllable.
_USUAL_SHARE = 0.92
# A voice with so much of the longest one's singing may be the lead.
_ENOUGH_TO_LEAD = 0.6
# In beats: a rest that parts two phrases.
_PHRASE_REST = Fraction(1, 2)
_ONSET = attrgetter("onset")


class TuneHints(NamedTuple):
    """What a tune's file says of its phrasing, where the song's text only guesses at that."""

    slurred: Collection[WordPlace]
    line_starts: Collection[WordPlace]
    section_starts: Sequence[Fraction]


def has_words(places: Sequence[WordPlace]) -> bool:
    return len({place.letters for place in places} - {"", NO_WORDS}) >= _A_TEXT


def is_wordless(places: Sequence[WordPlace]) -> bool:
    """Whether some places sing nothing but a default, such as `la` or `あ`."""
    letters = {place.letters for place in places if not place.is_breath}
    return letters <= {"", NO_WORDS, "a", "あ", "ら", "ラ", "啦"}


def lead_of(places: Places) -> str:
    """The voice that has the lyric: the lead by its name, or else the first that sings enough."""
    own = {voice: [at for at in places[voice] if not at.has_models_words] for voice in places}
    worded = {voice: sung for voice, sung in own.items() if has_words(sung)} or own
    most = max(map(len, worded.values()))
    able = [voice for voice, sung in worded.items() if len(sung) >= _ENOUGH_TO_LEAD * most]
    return next((voice for voice in able if voice in LEADS), able[0])


def with_others_in_its_rests(lead: Sequence[WordPlace], places: Places) -> list[WordPlace]:
    """A voice's places, and the phrases that other voices sing while it rests, as in a duet."""
    line = list(lead)
    for own in places.values():
        sung = [at for at in own if not at.has_models_words and at.voice != lead[0].voice]
        phrases = rows_while(sung, lambda row, at: at.onset - row[-1].end < _PHRASE_REST)
        free = [phrase for phrase in phrases if _is_silent_during(line, phrase)]
        added = [place for phrase in free for place in phrase]
        if has_words(added) or not has_words(lead):
            line = sorted([*line, *added], key=_ONSET)
    return line


def _is_silent_during(line: Sequence[WordPlace], phrase: Sequence[WordPlace]) -> bool:
    """Whether a line starts no note during a phrase. Its last may ring on into it."""
    first = bisect_left(line, phrase[0].onset, key=_ONSET)
    return first == len(line) or line[first].onset > phrase[-1].onset


def repeats_among(line: Sequence[WordPlace]) -> set[Turn]:
    """The playings that only sing again what an earlier one of a line sings."""
    known, is_worded = set(line), has_words(line)

    def repeats(place: WordPlace) -> bool:
        source = place.source
        if source is None or source not in known or source.letters != place.letters:
            return False
        # Without words, a copy under another name is most likely another verse.
        return is_worded or source.section.written.key == place.section.written.key

    by_turn = grouped(line, lambda place: place.turn)
    return {turn for turn, own in by_turn.items() if all(map(repeats, own))}


def syllables_wanted(line: Sequence[WordPlace]) -> float:
    """About how many syllables a lyric for some places has."""
    sung = [at for at in line if at.is_sung and not at.is_breath]
    if not has_words(sung):
        return _USUAL_SHARE * len(sung)
    old = (place.piece for place in sung)
    return sum(len(piece.syllables) - piece.holds_vowel if piece else 1 for piece in old)


def tune_of(
    analysis: Analysis, line: Sequence[WordPlace], hints: TuneHints | None, *, keeps_cuts: bool
) -> tuple[Tune, list[WordPlace]]:
    """A line as the fit takes it, and the place of each of its notes. Breaths are none of them.

    With `keeps_cuts`, a note that the old words cut with `&` is given as its pieces, which may have
    been tuned as notes.
    """
    cut = {at for at, following in pairwise(line) if keeps_cuts and _is_cut(at, following)}
    holds = {place for place in line if place.piece and place.piece.holds_vowel}
    if 2 * len(holds) > len(line) and not has_words(line):
        holds = set()
    notes: list[FitNote] = []
    places: list[WordPlace] = []
    for place in line:
        if notes and notes[-1].end > place.onset:
            notes[-1] = notes[-1]._replace(end=place.onset)
        if place.is_breath and notes:
            notes[-1] = notes[-1]._replace(breath=True)
        if place.is_breath or place.is_left_out:
            continue
        if place.is_counted and not place.is_sung:
            # An exception slurs it, and no `&` can give it a syllable.
            if notes and notes[-1].end == place.onset:
                notes[-1] = notes[-1]._replace(end=place.end)
            continue
        slur = Slur.LIKELY if place in holds or (hints and place in hints.slurred) else Slur.NONE
        if not place.is_sung:
            slur = Slur.LIKELY if hints else Slur.WRITTEN
        opens = place in hints.line_starts if hints else _opens_line(place, places)
        whole = FitNote(place.onset, place.end, place.pitch, slur, place.has_breath, opens)
        pieces = len(place.laid.syllables) if place in cut else 1
        notes += _divided(whole, pieces) if pieces > 1 else [whole]
        places += [place] * pieces
    starts = hints.section_starts if hints else [each.start for each in analysis.score.sections]
    return Tune(notes, analysis.bars, analysis.clock, starts), places


def _is_cut(place: WordPlace, following: WordPlace) -> bool:
    """Whether `&` cuts a note inside a phrase. At its end, a `&` may go to the next."""
    runs_on = following.onset == place.end and following.is_sung and not place.has_breath
    return bool(place.laid.extras) and place.is_sung and runs_on and not place.excepted


def _divided(note: FitNote, pieces: int) -> list[FitNote]:
    length = (note.end - note.onset) / pieces
    onsets = [note.onset + at * length for at in range(1, pieces)]
    later = (FitNote(onset, onset + length, note.pitch) for onset in onsets)
    return [note._replace(end=note.onset + length), *later]


def _opens_line(place: WordPlace, earlier: Sequence[WordPlace]) -> bool:
    """Whether a line of the old words starts here, or if there are none, a line of notes."""
    if place.piece and place.laid.words is not place.laid.line:
        return place.piece.opens_line
    return place.is_sung and bool(earlier) and earlier[-1].laid.line is not place.laid.line

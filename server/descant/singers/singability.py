"""Warnings about what will be hard to sing."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, groupby, pairwise
from operator import lt, sub

from descant.lyrics import syllables
from descant.score.columns import columns_of
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin, Voice
from descant.score.pitch import pitch_name
from descant.score.time import Clock
from descant.singers.catalogue import Singer
from descant.source.diagnostics import Fix, Label, Report
from descant.source.text import Edit
from descant.source.wording import count, quoted

# From a bass's low E to a soprano's high C: for a voice whose singer is not chosen yet.
_ANY_SINGER = (40, 84)
# Semitones past its range at which a singer that the song did not choose is plainly wrong.
_FAR_OUT = 5

# In seconds.
_SHORTEST_SYLLABLE = 0.065
_SHORTEST_IN_A_RUN = 0.03
_SYLLABLE_OF_A_WORD = 0.2
_QUICK_BREATH = 0.08
# A singer steals a breath from the end of a long note, but not for ever.
_LONG_NOTE = 0.75
_ONE_BREATH = 12.0
_WITHOUT_A_REST = 30.0


# Whether a warning, by its code, is turned off for a note.
Ignores = Callable[[str, Note], bool]
# The edits that give a voice a singer, by its name.
Recast = Callable[[Voice, str], Sequence[Edit]]
# Sentences on why a note is not sung at the pitch that is written.
Causes = Callable[[Note], Sequence[str]]


def check_singability(
    voice: Voice,
    singer: Singer,
    clock: Clock,
    report: Report,
    ignores: Ignores = lambda code, note: False,
    recast: Recast | None = None,
    causes: Causes = lambda note: (),
) -> None:
    singing = _Singing(voice, clock, report, ignores)
    if singing.check_range(singer, causes) and not voice.singer:
        singing.check_default_singer(singer, recast)
    singing.check_lengths()
    singing.check_breath()


class _Singing:
    """The checks of one voice. They read columns, and ask for a whole note only to report it."""

    def __init__(self, voice: Voice, clock: Clock, report: Report, ignores: Ignores) -> None:
        self._voice = voice
        self._report = report
        self._ignores = ignores
        # Words such as `rain` that have been looked up in the voice's language.
        self._one_syllable: set[str] = set()
        onsets, ends, self._pitches, self._lyrics, self._options = columns_of(voice.notes)
        self._starts, self._ends = clock.seconds_of_all(onsets), clock.seconds_of_all(ends)

    def _to_report(self, code: str, index: int) -> Note | None:
        """The note at an index, unless the warning is turned off for it."""
        note = self._voice.notes[index]
        return None if self._ignores(code, note) else note

    def check_range(self, singer: Singer, causes: Causes) -> bool:
        """Warn of each passage that is out of range. Returns whether there was none to warn of."""
        voice, pitches = self._voice, self._pitches
        low, high = voice.range or (singer.range if voice.singer else None) or _ANY_SINGER
        if not pitches or (low <= min(pitches) and max(pitches) <= high):
            return True
        is_in_range = True
        whose = voice.name if voice.range else singer.name if voice.singer else "most singers"
        is_wider = voice.singer and singer.advertised_range and not voice.range
        kind = "estimated outer range" if is_wider else "range"
        compass = f"the {kind} of {whose} ({pitch_name(low)}-{pitch_name(high)})"
        advice = f"To set the range, write `voice {voice.name}: {{range=A3-E5}}`."
        sides = [1 if pitch > high else -1 if pitch < low else 0 for pitch in pitches]
        for side, found in groupby(range(len(sides)), sides.__getitem__):
            # A passage out of range is one warning.
            sung = [index for index in found if self._lyrics[index] != BREATH] if side else []
            notes = [note for index in sung if (note := self._to_report("out-of-range", index))]
            if notes:
                is_in_range = False
                worst = max(notes, key=lambda note: side * note.pitch)
                more = (
                    f", as are {count(len(notes) - 1, 'more note')} here" if len(notes) > 2 else ""
                )
                self._report.add(
                    "out-of-range",
                    f"{voice.name} sings {pitch_name(worst.pitch)}, "
                    f"{'above' if side > 0 else 'below'} {compass}{more}.",
                    worst.span,
                    help=[*causes(worst), *([] if voice.range else [advice])],
                )
        return is_in_range

    def check_default_singer(self, singer: Singer, recast: Recast | None) -> None:
        """Warn, once, if a singer that the voice did not name is far from its notes."""
        voice, pitches = self._voice, self._pitches
        if not (pitches and singer.range):
            return
        low, high = singer.range
        if low - min(pitches) < _FAR_OUT and max(pitches) - high < _FAR_OUT:
            return
        beyond = [max(low - pitch, pitch - high) for pitch in pitches]
        far = [at for at, by in enumerate(beyond) if by >= _FAR_OUT and self._lyrics[at] != BREATH]
        far.sort(key=lambda index: -beyond[index])
        worst = next(filter(None, (self._to_report("out-of-range", index) for index in far)), None)
        if worst is None:
            return
        from descant.singers.fitting import singer_reaching

        languages = {voice.language, *(each.language for each in self._options if each.language)}
        other = singer_reaching(min(pitches), max(pitches), languages, singer)
        fixes = []
        if other and recast and voice.singer_span is None:
            title = f"Give {voice.name} to {other.name}"
            fixes.append(Fix(title, tuple(recast(voice, other.name)), sure=False))
        example = f', as in `voice {voice.name}: "{other.name}"`' if other else ""
        self._report.add(
            "out-of-range",
            f"{voice.name} sings {pitch_name(worst.pitch)}, far "
            f"{'above' if worst.pitch > high else 'below'} the range of its default singer, "
            f"{singer.name} (about {pitch_name(low)}-{pitch_name(high)}).",
            worst.span,
            fixes=fixes,
            help=[f"Name a singer who has these notes{example}."],
        )

    def check_lengths(self) -> None:
        lyrics, lengths = self._lyrics, list(map(sub, self._ends, self._starts))
        enough = {lyric: _time_enough(lyric) for lyric in set(lyrics)}
        hurried = compress(range(len(lyrics)), map(lt, lengths, map(enough.__getitem__, lyrics)))
        last_short = -2
        for index in hurried:
            seconds = lengths[index]
            if seconds >= _SHORTEST_SYLLABLE:
                if lyrics[index] not in self._one_syllable or self._options[index].language:
                    self._check_crowding(index, seconds)
            elif last_short == index - 1:
                last_short = index
            elif (
                note := self._to_report("short-note", index)
            ) and note.origin is not Origin.BREATH:
                message = f"This note lasts {seconds * 1000:.0f} ms, too short to sing."
                self._report.add("short-note", message, note.span)
                last_short = index

    def _check_crowding(self, index: int, seconds: float) -> None:
        """Warn of a word whose syllables have too little time on its one note."""
        lyrics, options, after = self._lyrics, self._options[index], index + 1
        while after < len(lyrics) and lyrics[after] == HOLD_VOWEL:
            after += 1
        if options.phonemes or (after < len(lyrics) and lyrics[after] == NEXT_SYLLABLE):
            return
        fewest = _fewest_syllables(lyrics[index], options.language or self._voice.language)
        if fewest == 1 and not options.language:
            self._one_syllable.add(lyrics[index])
        is_crowded = fewest > 1 and seconds < _SYLLABLE_OF_A_WORD * fewest
        if is_crowded and (note := self._to_report("crowded-note", index)):
            self._report.add(
                "crowded-note",
                f"{quoted(note.lyric)} has {fewest} syllables on one note of "
                f"{seconds:.2f} seconds.",
                note.lyric_span or note.span,
                help=["An unsplit word takes one note. Give each syllable its own: `riv-er`."],
            )

    def check_breath(self) -> None:
        starts, ends, lyrics = self._starts, self._ends, self._lyrics
        has_breaths = BREATH in lyrics
        rests = [
            index
            for index, start, end_before in zip(
                range(1, len(starts)), starts[1:], ends, strict=False
            )
            if start - end_before >= _QUICK_BREATH or (has_breaths and lyrics[index - 1] == BREATH)
        ]
        for first, end in pairwise([0, *rests, len(starts)] if starts else []):
            if starts[end - 1] - starts[first] > _ONE_BREATH:
                self._check_between_rests(first, end)

    def _check_between_rests(self, first: int, end: int) -> None:
        starts, ends = self._starts, self._ends
        # The first note since the last chance of any breath.
        breathed = first
        for index in range(first + 1, end):
            if ends[index - 1] - starts[index - 1] >= _LONG_NOTE:
                breathed = index
            unrested = starts[index] - starts[first] > _WITHOUT_A_REST
            if unrested or starts[index] - starts[breathed] > _ONE_BREATH:
                self._report_breath(first if unrested else breathed, index)
                return

    def _report_breath(self, first: int, index: int) -> None:
        if note := self._to_report("no-breath", index):
            self._report.add(
                "no-breath",
                f"By this note the singer has gone {self._ends[index] - self._starts[first]:.0f} "
                "seconds with no room to breathe.",
                note.span,
                related=[Label(self._voice.notes[first].span, "singing since here")],
                help=["Put in a rest, or write `{breath}` after a note that ends a word."],
            )


@lru_cache(maxsize=16384)
def _time_enough(lyric: str) -> float:
    """The seconds that surely suffice to sing a lyric.

    Syllables are counted by vowels, to spare the dictionary.
    """
    if lyric == HOLD_VOWEL:
        return _SHORTEST_IN_A_RUN
    vowels = len(re.findall("[aeiouyà-ÿ]", lyric.lower()))
    return _SYLLABLE_OF_A_WORD * vowels if vowels > 1 else _SHORTEST_SYLLABLE


@lru_cache(maxsize=16384)
def _fewest_syllables(lyric: str, language: str) -> int:
    return 1 if max(lyric) > "ɏ" else min(syllables.counts(lyric, language))

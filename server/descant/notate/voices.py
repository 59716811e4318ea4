"""Turns imported tracks into the voices of a text: named, timed and worded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from descant.language.outline import USUAL_RULES, LyricRules
from descant.lyrics.gaps import LyricNote, sounding
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import language_of, script_of
from descant.notate.bars import SHORTEST
from descant.notate.timing import readable_times, simplest
from descant.notate.values import TUNING_OPTIONS, as_float
from descant.notate.voice_names import voice_names
from descant.notate.words import TextSyllable, rules_for, words_of
from descant.score.imported import ImportedTrack, PlayedNote, without_overlaps
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import NO_OPTIONS, NOTE_OPTIONS, STORED_OPTIONS, NoteOptions
from descant.score.remarks import OnWords
from descant.score.time import ZERO, Bars, Fraction
from descant.source.wording import bar_list, count, listed, quoted

_FEWEST_SHARING = 4
_TOO_SHORT = 2 * float(SHORTEST)


class TextNote(NamedTuple):
    """A note as the text has it."""

    onset: Fraction
    end: Fraction
    pitch: int
    word: TextSyllable
    # Those that are written on the note.
    options: NoteOptions
    played: PlayedNote
    # Its held vowel is written on it, as `~A4`, and not among the words.
    is_slur: bool = False
    # Those that its word or its voice states for it.
    implied: NoteOptions = NO_OPTIONS
    # The file has it inside a word, though a rest has made it a lyric of its own.
    is_mid_word: bool = False

    @property
    def sung_options(self) -> NoteOptions:
        """Its options, wherever they are written."""
        return self.options if self.implied is NO_OPTIONS else self.options.over(self.implied)


class TextVoice(NamedTuple):
    """A voice as the text has it, and the track that it comes from."""

    name: str
    part: ImportedTrack
    language: str
    notes: Sequence[TextNote]
    is_rap: bool
    # False if it sings `la` throughout, which needs no `lyrics:`.
    has_words: bool
    # The start and end of each fermata that it rests through, in order.
    held_rests: Sequence[tuple[Fraction, Fraction]] = ()
    rules: LyricRules = USUAL_RULES
    # The tuning that all its notes have.
    defaults: NoteOptions = NO_OPTIONS


def voices_of(
    parts: Sequence[ImportedTrack], bars: Bars, exact: bool, mends_gaps: bool, remarks: list[str]
) -> list[TextVoice]:
    """A voice for each track, and more where its notes overlap. Remarks tell of what is lost."""
    voices: list[TextVoice] = []
    divided = [(part, without_overlaps(_writable(part, bars, remarks))) for part in parts]
    voice_name = iter(voice_names([(part, line) for part, lines in divided for line in lines]))
    for part, lines in divided:
        if len(lines) > 1:
            remarks.append(
                f"Notes overlap on {quoted(part.track)}, so it is written as {len(lines)} voices."
            )
        for line in lines:
            name = next(voice_name)
            voice, silent = _voice(name, part, line, exact, mends_gaps)
            voices.append(voice)
            if silent:
                what = "given a lyric of its own" if mends_gaps else "kept, and may not sound"
                where = f"{_bars_of(silent, bars)} of {quoted(part.track)}"
                remarks.append(
                    OnWords(f"In {where}, a `+` or `-` after a rest is {what}.", part.track)
                )
        stated = {part.language, *(note.options.language for note in part.notes)}
        if unknown := sorted(name for name in stated if name and name not in LANGUAGES):
            names = listed([quoted(name) for name in unknown])
            lacking = f"The notation has no language {names}, which {quoted(part.track)} uses."
            remarks.append(OnWords(lacking, part.track))
    notes = [note for voice in voices for note in voice.notes]
    remarks += _on_what_is_out_of_range(notes, bars)
    if not exact:
        remarks += _on_what_is_not_shown(notes, bars)
    return voices


def _writable(part: ImportedTrack, bars: Bars, remarks: list[str]) -> list[PlayedNote]:
    """A track's notes, less those that no text can hold, which are remarked on."""
    kept = []
    faults: dict[str, list[PlayedNote]] = {}
    for note in part.notes:
        onset, end = as_float(note.onset), as_float(note.end)
        if end - onset < _TOO_SHORT:
            fault = "left out, having no length"
        elif end < _TOO_SHORT:
            fault = "left out, lying before the start of the song"
        elif not 0 <= note.pitch <= 127:
            fault = "left out, lying outside MIDI's pitches"
        elif onset < _TOO_SHORT and onset:
            fault = "written from the very start of the song"
            kept.append(note._replace(onset=ZERO))
        else:
            kept.append(note)
            continue
        faults.setdefault(fault, []).append(note)
    for fault, notes in faults.items():
        where = f"{_bars_of(notes, bars)} of {quoted(part.track)}"
        verb = "are" if len(notes) > 1 else "is"
        remarks.append(f"In {where}, {count(len(notes), 'note')} {verb} {fault}.")
    return kept


def _bars_of(notes: Sequence[PlayedNote | TextNote], bars: Bars) -> str:
    return bar_list(max(bars.at(note.onset), 0) + 1 for note in notes)


def wanted_language(note: PlayedNote, part: ImportedTrack) -> str | None:
    """The language that a note must be sung in. None if it has none that the notation knows."""
    language = note.options.language or part.language
    return language if language in LANGUAGES else None


def _voice(
    name: str, part: ImportedTrack, played: Sequence[PlayedNote], exact: bool, mends_gaps: bool
) -> tuple[TextVoice, list[PlayedNote]]:
    """The voice for some notes, and those of them that go on with a word after a rest."""
    if exact or part.is_notated:
        times = [(simplest(note.onset), simplest(note.end)) for note in played]
    else:
        times = readable_times([(note.onset, note.end) for note in played], part.most_shift)
    lyrics = [note.lyric for note in played]
    wanted = [wanted_language(note, part) for note in played]
    # The language that most notes are sung in, which a group may have changed from its track's.
    tally = Counter({part.language if part.language in LANGUAGES else None: 0})
    tally.update(wanted)
    [(commonest, _)] = tally.most_common(1)
    language = commonest or language_of(map(script_of, lyrics))
    ends = [None, *(end for _, end in times)]
    after_gap = [onset != end for (onset, _), end in zip(times, ends, strict=False)]
    mended = _sounding(played, wanted, after_gap, language)
    silent = [played[index] for index in mended if after_gap[index]]
    if not mends_gaps:
        mended = {}
    mid_word = {index for index in mended if lyrics[index] in (HOLD_VOWEL, NEXT_SYLLABLE)}
    played = [mended.get(index, note) for index, note in enumerate(played)]
    lyrics = [note.lyric for note in played]
    rules = rules_for(lyrics, wanted, language)
    words = words_of(lyrics, wanted, after_gap, language, [note.syllable for note in played], rules)
    is_rap = 2 * sum(bool(note.options.rap) for note in played) > len(played)
    is_tuned = exact or part.shows_tuning
    options = [
        _options(note.options, word, is_rap, is_tuned or index in mended)
        for index, (word, note) in enumerate(zip(words, played, strict=True))
    ]
    has_words = any(word.text != NO_WORDS for word in words)
    defaults = _shared_options(options)
    shared = list(defaults.stated())
    notes = [
        TextNote(
            onset,
            end,
            played[at].pitch,
            words[at],
            options[at].without(shared) if shared else options[at],
            played[at],
            implied=defaults,
            is_mid_word=at in mid_word,
        )
        for at, (onset, end) in enumerate(times)
    ]
    voice = TextVoice(name, part, language, notes, is_rap, has_words)
    return voice._replace(rules=rules, defaults=defaults), silent


def _sounding(
    played: Sequence[PlayedNote],
    wanted: Sequence[str | None],
    after_gap: Sequence[bool],
    language: str,
) -> dict[int, PlayedNote]:
    """By their index, the notes that would need other lyrics for all to sound."""
    sung = [
        LyricNote(note.lyric, note.options.phonemes, own or language, after_rest, note.syllable)
        for note, own, after_rest in zip(played, wanted, after_gap, strict=True)
    ]
    return {
        index: played[index]._replace(
            lyric=new.lyric,
            options=played[index].options._replace(phonemes=new.phonemes),
            syllable=new.syllable,
        )
        for index, new in sounding(sung).items()
    }


def _options(
    played: NoteOptions, word: TextSyllable, voice_raps: bool, is_tuned: bool
) -> NoteOptions:
    """The options to write on a note: its tuning, and where it differs from its voice."""
    rap = None if bool(played.rap) == voice_raps else not voice_raps
    options = tuning_of(played) if is_tuned else NO_OPTIONS
    if word.language or rap is not None:
        return options._replace(language=word.language, rap=rap)
    return options


def _shared_options(options: Sequence[NoteOptions]) -> NoteOptions:
    """The tuning that every one of a voice's notes has."""
    if len(options) < _FEWEST_SHARING:
        return NO_OPTIONS
    shared = {
        name: value
        for name, value in options[0].stated().items()
        if name in TUNING_OPTIONS and name != "phonemes"
        if all(getattr(each, name) == value for each in options)
    }
    return NoteOptions(**shared) if shared else NO_OPTIONS


def tuning_of(played: NoteOptions) -> NoteOptions:
    """A note's own tuning, within the ranges that the notation takes."""
    if played is NO_OPTIONS:
        return played
    values = {name: value for name, value in played.stated().items() if name in TUNING_OPTIONS}
    for name, value in values.items():
        rule = NOTE_OPTIONS[name]
        if rule.low < rule.high:
            values[name] = rule.in_range(value)
    return NoteOptions(**values)


def _on_what_is_out_of_range(notes: Sequence[TextNote], bars: Bars) -> Iterator[str]:
    tuned = [note for note in notes if note.sung_options is not NO_OPTIONS]
    for name in TUNING_OPTIONS:
        value_of, rule = attrgetter(name), NOTE_OPTIONS[name]
        if changed := [
            note
            for note in tuned
            if value_of(note.sung_options) not in (None, value_of(note.played.options))
        ]:
            yield (
                f"The {name} of {count(len(changed), 'note')}, in {_bars_of(changed, bars)}, is "
                f"outside {rule.low:g} to {rule.high:g}, so the text has the nearer of those."
            )


def _on_what_is_not_shown(notes: Sequence[TextNote], bars: Bars) -> list[str]:
    """Remarks on the timing and the tuning that a readable text leaves out."""
    remarks = []
    if moved := [n for n in notes if n.onset != n.played.onset or n.end != n.played.end]:
        what = f"{count(len(moved), 'note')}, in {_bars_of(moved, bars)}"
        remarks.append(f"The text shows the nearest plain rhythm for {what}.")
    if tuned := sum(
        tuning_of(note.played.options) != tuning_of(note.sung_options) for note in notes
    ):
        names = listed([name for name in TUNING_OPTIONS if name in STORED_OPTIONS], "or")
        remarks.append(f"The text omits the {names} of {count(tuned, 'note')}.")
    return remarks

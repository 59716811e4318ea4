"""Puts each pass's syllables on a line's notes, and makes tracks with Synthesizer V's lyrics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import report_no_words, report_unknown_language, word_lyrics
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import CHORUS, PrintedLyric, PrintedNote, line_name
from descant.formats.musicxml.route import VersePlan, Verses
from descant.formats.musicxml.timeline import BarTimes
from descant.lyrics import english
from descant.lyrics.guessing import guess_sung_language, is_unknown_language
from descant.lyrics.scripts import script_of
from descant.score.imported import ImportedTrack, PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.time import Fraction

# So many syllables that only another verse has are a refrain, and no difference of rhythm.
_REFRAIN = 3
_REFRAIN_AFTER_AN_EXTENDER = 6
_SPOKEN = NoteOptions(rap=True)
# A longer run with no slur or extender is more likely to have lost its words.
_LONGEST_UNMARKED_RUN = 3
_MOST_SYLLABLES = 8
# The dictionary has these as words or names, yet lacks many of the words that they end.
_SUFFIXES = {
    *("able", "fold", "fully", "hood", "less", "like", "ling", "ment"),
    *("most", "ness", "ship", "some", "ward", "wards", "wise"),
}
# A finer division of a beat is a rounding error, or comes from playing.
_FINEST_DIVISION = 96


@dataclass(slots=True)
class SoundedNote:
    """A printed note on one of its passes, with that verse's syllable."""

    printed: PrintedNote
    onset: Fraction
    end: Fraction
    verse: int
    syllable: PrintedLyric | None
    # No other pass could sing the words that are written here.
    is_only_chance: bool
    # The route goes back after its bar.
    ends_pass: bool
    # Its verse has only a few words here, as changes to another's.
    is_sparse: bool
    # It repeats the word of the note that it is tied to, after a line break.
    is_reminder: bool = False

    @property
    def is_held(self) -> bool:
        return self.printed.is_slurred or self.printed.tie_stops

    @property
    def text(self) -> str:
        return self.syllable.text if self.syllable else ""


def underlay(
    line: SingerLine, plan: VersePlan, timeline: BarTimes, report: ImportReport
) -> list[SoundedNote]:
    """Play out a line. A verse that lacks words borrows another's, holds a vowel or rests."""
    notes = _sounded(line, plan, timeline)
    for earlier, note in pairwise(notes):
        # After a line break, a tied note may be reminded of its word.
        word = earlier.syllable
        if word and word.extends and word == note.syllable and note.printed.tie_stops:
            note.is_reminder = True
    worded = [index for index, note in enumerate(notes) if _other_lines(note) or note.syllable]
    unsung: set[int] = set()
    before: PrintedLyric | None = None
    for (has_own, _), found in groupby(worded, lambda n: (bool(notes[n].syllable), notes[n].verse)):
        run = list(found)
        if has_own or _is_shared(run, notes, before):
            _borrow([notes[index] for index in run], line.track, report)
            before = notes[run[-1]].syllable
            continue
        for index in run:
            if index - 1 in unsung or not _touches(notes, index) or _starts_verse(notes, index):
                unsung.add(index)
                fact = "Notes that only other verses have words for are rests in this one"
                report.in_bar(notes[index].printed.bar, fact, line.track)
            elif not notes[index].is_held and not _goes_on(before):
                fact = "Notes that only other verses have words for hold the vowel in this one"
                report.in_bar(notes[index].printed.bar, fact, line.track)
    kept = [note for index, note in enumerate(notes) if index not in unsung]
    _report_unsung_words(line, kept, report)
    for note in kept:
        note.syllable = None if note.is_reminder else note.syllable
    return kept


def _sounded(line: SingerLine, plan: VersePlan, timeline: BarTimes) -> list[SoundedNote]:
    verses = Verses(line, plan)
    steps = plan.every_step()
    notes = []
    for index, (round_number, step) in enumerate(steps):
        start, length = timeline.starts[index], timeline.lengths[index]
        verse = verses.at(round_number, step)
        is_only_chance = plan.visits[step.bar] * plan.rounds == 1 or verses.count(step.bar) < 2
        ends_pass = any(after.bar <= step.bar for _, after in steps[index + 1 : index + 2])
        circumstances = is_only_chance, ends_pass, verses.is_sparse(step.bar, verse)
        for note in line.notes.get(step.bar, ()):
            if verse not in note.not_in and (not note.only_in or verse in note.only_in):
                onset, end = start + note.onset, start + min(note.end, length)
                syllable = note.syllables.get(verse) or note.syllables.get(CHORUS)
                notes.append(SoundedNote(note, onset, end, verse, syllable, *circumstances))
    return notes


def _other_lines(note: SoundedNote) -> list[int]:
    return [line for line, syllable in note.printed.syllables.items() if line > 0 and syllable.text]


def _touches(notes: Sequence[SoundedNote], index: int) -> bool:
    return index > 0 and notes[index - 1].end >= notes[index].onset


def _starts_verse(notes: Sequence[SoundedNote], index: int) -> bool:
    return notes[index - 1].verse != notes[index].verse and not notes[index].printed.tie_stops


def _goes_on(syllable: PrintedLyric | None) -> bool:
    return syllable is not None and (syllable.joins_next or syllable.extends)


def _is_shared(
    run: Sequence[int], notes: Sequence[SoundedNote], before: PrintedLyric | None
) -> bool:
    """Tell whether notes with no words in their verse sing those of another.

    If not, their verse has fewer syllables here.
    """
    first, last = notes[run[0]], notes[run[-1]]
    is_held, goes_on = all(notes[index].is_held for index in run), _goes_on(before)
    if first.is_sparse:
        return True
    if len(run) >= (_REFRAIN_AFTER_AN_EXTENDER if goes_on or is_held else _REFRAIN):
        return True
    if is_held or (goes_on and _touches(notes, run[0])):
        return False
    if first.is_only_chance:
        return True
    # The next verse's pickup, before the repeat sign.
    if last.ends_pass and min(_other_lines(last)) > last.verse:
        return True
    # A short refrain, such as an Amen, has its bars to itself and leads to nothing.
    following = run[-1] + 1
    starts_bar = run[0] == 0 or notes[run[0] - 1].printed.bar != first.printed.bar
    leads_on = following < len(notes) and notes[following].verse == last.verse
    return starts_bar and not (
        leads_on and notes[following].syllable and _touches(notes, following)
    )


def _borrow(run: Sequence[SoundedNote], track: str, report: ImportReport) -> None:
    """Give wordless notes the words of the verse that has most of them, and then of the next."""
    waiting = [note for note in run if note.syllable is None]
    lines = [line for note in waiting for line in _other_lines(note)]
    ranked = sorted(set(lines), key=lambda line: (-lines.count(line), line))
    for line in ranked:
        bars = {note.printed.bar for note in waiting if line in _other_lines(note)}
        for note in waiting:
            if note.printed.bar in bars:
                note.syllable = note.printed.syllables.get(line)
                if not note.is_only_chance:
                    fact = f"Verses with no words of their own sing those of {line_name(line)}"
                    report.in_bar(note.printed.bar, fact, track)
        waiting = [note for note in waiting if note.printed.bar not in bars]


def _report_unsung_words(
    line: SingerLine, notes: Sequence[SoundedNote], report: ImportReport
) -> None:
    sung = {(id(note.printed), note.syllable) for note in notes}
    for note in line.every_note():
        for number, syllable in note.syllables.items():
            if syllable.text and (id(note), syllable) not in sung:
                what = "A translation" if number < 0 else f"Some of {line_name(number)}"
                report.in_bar(
                    note.bar, f"{what} has no pass to be sung on and is left out", line.track
                )


def voices_of(
    lines: Sequence[tuple[str, Sequence[SoundedNote]]], report: ImportReport
) -> list[ImportedTrack]:
    """Make a track of each line, and one more for each lower note of its chords.

    Lines in Latin letters share one language, since one line may have too few words to tell.
    """
    every = [list(_words(notes)) for _, notes in lines]
    syllables = [[each for word in words for each in _hyphenated(word)] for words in every]
    in_latin = [at for at, own in enumerate(syllables) if script_of("".join(own)) == "latin"]
    latin = [each for at in in_latin for each in syllables[at]]
    shared = guess_sung_language(latin)
    is_english = shared == "english"
    if is_english and is_unknown_language([" ".join(latin).replace("- ", "")]):
        report_unknown_language([lines[at][0] for at in in_latin if syllables[at]], report)
        is_english = False
    parts = []
    for at, ((track, _), words) in enumerate(zip(lines, every, strict=True)):
        if is_english:
            words = [each for word in words for each in _parted(word, track, report)]
        language = shared if at in in_latin else guess_sung_language(syllables[at])
        parts += _parts(track, words, language, report)
    return parts


def _parts(
    track: str, words: Sequence[Sequence[SoundedNote]], language: str, report: ImportReport
) -> list[ImportedTrack]:
    """The tracks of one sung line: its top notes, and another for each lower note of chords."""
    notes = [note for word in words for note in word]
    if any(note.text for note in notes):
        for word in words:
            _report_guesses(word, track, report)
    else:
        report_no_words(track, report)
    lyrics = [_lyrics(word, language) for word in words]

    parts = []
    for depth in range(max((len(note.printed.pitches) for note in notes), default=0)):
        # A lower line sings each word that divides, in unison where it does not.
        sung = [
            pair
            for word, texts in zip(words, lyrics, strict=True)
            if any(len(note.printed.pitches) > depth for note in word)
            for pair in zip(word, texts, strict=True)
        ]
        name = f"{track} {'low' if depth == 1 else f'low {depth}'}" if depth else track
        played = _tied(sung, depth)
        edges = (edge for note in played for edge in (note.onset, note.end))
        is_notated = all(edge.denominator <= _FINEST_DIVISION for edge in edges)
        parts.append(ImportedTrack(name, played, language=language, is_notated=is_notated))
    for note in notes:
        if language == "japanese" and "han" in map(script_of, note.text):
            report.in_bar(
                note.printed.bar, "Kanji are kept, and need their readings in kana", track
            )
        if len(note.printed.pitches) > 1:
            report.in_bar(note.printed.bar, "The lower notes of chords are further voices", track)
    return parts


def _syllables(word: Sequence[SoundedNote]) -> list[str]:
    return [note.text for note in word if note.text]


def _hyphenated(word: Sequence[SoundedNote]) -> list[str]:
    """Return a word's syllables as `win-` and `dow`."""
    syllables = [text for text in _syllables(word) if text != NEXT_SYLLABLE]
    return [f"{text}-" for text in syllables[:-1]] + syllables[-1:]


def _is_tied(before: SoundedNote, note: SoundedNote) -> bool:
    return before.printed.tie_starts or note.printed.tie_stops


def _parted(word: list[SoundedNote], track: str, report: ImportReport) -> list[list[SoundedNote]]:
    """Split a word in two if its hyphen is a slip, between English words that make no third."""
    starts = [index for index, note in enumerate(word) if note.text]
    if len(starts) <= _MOST_SYLLABLES and not _is_english(word):
        for cut in starts[1:]:
            is_suffix = "".join(_syllables(word[cut:])).lower() in _SUFFIXES
            if not is_suffix and _is_english(word[:cut]) and _is_english(word[cut:]):
                fact = "A hyphen between two English words that make no known word is dropped"
                report.in_bar(word[0].printed.bar, fact, track)
                return [word[:cut], word[cut:]]
    return [word]


def _is_english(word: Sequence[SoundedNote]) -> bool:
    """Tell whether a word is in the dictionary. A short match may be a name, so is none."""
    spelled = "".join(_syllables(word))
    return len(spelled) > 3 and bool(english.stress_patterns(spelled))


def _words(notes: Sequence[SoundedNote]) -> Iterator[list[SoundedNote]]:
    """Yield the notes of each word, with those that hold its vowels, but never over a rest."""
    word: list[SoundedNote] = []
    is_open = False
    for note in notes:
        if note.text:
            goes_on = is_open or (note.text == NEXT_SYLLABLE and word and word[0].text)
        else:
            touches = word and word[-1].end >= note.onset
            goes_on = touches and (
                word[0].text or note.printed.is_slurred or _is_tied(word[-1], note)
            )
        if word and not goes_on:
            yield word
            word, is_open = [], False
        word.append(note)
        if note.syllable and note.syllable.text:
            is_open = note.syllable.joins_next and script_of(note.syllable.text) == "latin"
    if word:
        yield word


def _lyrics(word: Sequence[SoundedNote], language: str) -> list[str]:
    """Return the lyric of each of a word's notes."""
    texts = word_lyrics(_syllables(word), language)
    remaining = iter(texts)
    lyrics = [next(remaining) if note.text else HOLD_VOWEL for note in word]
    return lyrics if texts else [NO_WORDS, *lyrics[1:]]


def _report_guesses(word: Sequence[SoundedNote], track: str, report: ImportReport) -> None:
    if not word[0].text:
        report.in_bar(word[0].printed.bar, f"Notes with no words sing `{NO_WORDS}`", track)
        return
    last = max(index for index, note in enumerate(word) if note.text)
    syllable = word[last].syllable
    if syllable and not syllable.extends and not syllable.joins_next:
        runs = groupby(word[last + 1 :], lambda note: note.is_held or note.syllable is not None)
        for is_marked, found in runs:
            run = list(found)
            if not is_marked and len(run) > _LONGEST_UNMARKED_RUN:
                for note in run:
                    fact = "Notes with no word, slur or extender hold the vowel before"
                    report.in_bar(note.printed.bar, fact, track)


def _tied(sung: Sequence[tuple[SoundedNote, str]], depth: int) -> list[PlayedNote]:
    """Join tied notes, unless this verse has a syllable under the second."""
    played: list[PlayedNote] = []
    before = None
    for note, lyric in sung:
        pitch = note.printed.pitches[min(depth, len(note.printed.pitches) - 1)]
        is_held = before is not None and lyric == HOLD_VOWEL and _is_tied(before, note)
        if is_held and played[-1].pitch == pitch.midi:
            played[-1] = played[-1]._replace(end=note.end)
            played[-1].origin.append(note)
        else:
            options = _SPOKEN if note.printed.is_spoken else NO_OPTIONS
            tone = PlayedNote(note.onset, note.end, pitch.midi, lyric, options, pitch, [note])
            played.append(tone._replace(syllable=note.text))
        before = note
    return played

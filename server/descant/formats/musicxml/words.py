"""Turns a line's syllables into Synthesizer V's lyrics, and its chords into further lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from descant.formats.importing.report import ImportReport
from descant.formats.importing.words import report_no_words, report_unknown_language, word_lyrics
from descant.formats.musicxml.underlay import SoundedNote
from descant.lyrics import english
from descant.lyrics.guessing import guess_sung_language, is_unknown_language
from descant.lyrics.scripts import script_of
from descant.score.imported import ImportedTrack, PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions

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
    notes = [note for word in words for note in word]
    if any(map(_text, notes)):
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
        if language == "japanese" and "han" in map(script_of, _text(note)):
            report.in_bar(
                note.printed.bar, "Kanji are kept, and need their readings in kana", track
            )
        if len(note.printed.pitches) > 1:
            report.in_bar(note.printed.bar, "The lower notes of chords are further voices", track)
    return parts


def _text(note: SoundedNote) -> str:
    return note.syllable.text if note.syllable else ""


def _syllables(word: Sequence[SoundedNote]) -> list[str]:
    return [text for note in word if (text := _text(note))]


def _hyphenated(word: Sequence[SoundedNote]) -> list[str]:
    """Return a word's syllables as `win-` and `dow`."""
    syllables = [text for text in _syllables(word) if text != NEXT_SYLLABLE]
    return [f"{text}-" for text in syllables[:-1]] + syllables[-1:]


def _is_tied(before: SoundedNote, note: SoundedNote) -> bool:
    return before.printed.tie_starts or note.printed.tie_stops


def _parted(word: list[SoundedNote], track: str, report: ImportReport) -> list[list[SoundedNote]]:
    """Split a word in two if its hyphen is a slip, between English words that make no third."""
    starts = [index for index, note in enumerate(word) if _text(note)]
    if len(starts) <= _MOST_SYLLABLES and not _is_english(word):
        for cut in starts[1:]:
            is_suffix = "".join(map(_text, word[cut:])).lower() in _SUFFIXES
            if not is_suffix and _is_english(word[:cut]) and _is_english(word[cut:]):
                fact = "A hyphen between two English words that make no known word is dropped"
                report.in_bar(word[0].printed.bar, fact, track)
                return [word[:cut], word[cut:]]
    return [word]


def _is_english(word: Sequence[SoundedNote]) -> bool:
    """Tell whether a word is in the dictionary. A short match may be a name, so is none."""
    spelled = "".join(map(_text, word))
    return len(spelled) > 3 and bool(english.stress_patterns(spelled))


def _words(notes: Sequence[SoundedNote]) -> Iterator[list[SoundedNote]]:
    """Yield the notes of each word, with those that hold its vowels, but never over a rest."""
    word: list[SoundedNote] = []
    is_open = False
    for note in notes:
        if _text(note):
            goes_on = is_open or (_text(note) == NEXT_SYLLABLE and word and _text(word[0]))
        else:
            touches = word and word[-1].end >= note.onset
            goes_on = touches and (
                _text(word[0]) or note.printed.is_slurred or _is_tied(word[-1], note)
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
    lyrics = [next(remaining) if _text(note) else HOLD_VOWEL for note in word]
    return lyrics if texts else [NO_WORDS, *lyrics[1:]]


def _report_guesses(word: Sequence[SoundedNote], track: str, report: ImportReport) -> None:
    if not _text(word[0]):
        report.in_bar(word[0].printed.bar, f"Notes with no words sing `{NO_WORDS}`", track)
        return
    last = max(index for index, note in enumerate(word) if _text(note))
    syllable = word[last].syllable
    if syllable and not syllable.extends and not syllable.joins_next:
        for is_marked, found in groupby(word[last + 1 :], _is_marked_as_held):
            run = list(found)
            if not is_marked and len(run) > _LONGEST_UNMARKED_RUN:
                for note in run:
                    fact = "Notes with no word, slur or extender hold the vowel before"
                    report.in_bar(note.printed.bar, fact, track)


def _is_marked_as_held(note: SoundedNote) -> bool:
    return note.printed.is_slurred or note.printed.tie_stops or note.syllable is not None


def _tied(sung: Sequence[tuple[SoundedNote, str]], depth: int) -> list[PlayedNote]:
    """Join tied notes, unless this verse has a syllable under the second."""
    played: list[PlayedNote] = []
    before = None
    for note, lyric in sung:
        pitch = note.printed.pitches[min(depth, len(note.printed.pitches) - 1)]
        is_held = before is not None and lyric == HOLD_VOWEL and _is_tied(before, note)
        if is_held and played[-1].pitch == pitch.midi:
            played[-1] = played[-1]._replace(end=note.end)
        else:
            options = _SPOKEN if note.printed.is_spoken else NO_OPTIONS
            tone = PlayedNote(note.onset, note.end, pitch.midi, lyric, options, pitch)
            played.append(tone._replace(syllable=_text(note)))
        before = note
    return played

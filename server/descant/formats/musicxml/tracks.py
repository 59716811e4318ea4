"""Makes tracks of the sounded lines, with a language and Synthesizer V's lyrics."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import report_no_words, report_unknown_language, word_lyrics
from descant.formats.musicxml.translations import StatedLanguage
from descant.formats.musicxml.underlay import SoundedNote
from descant.formats.musicxml.words import is_tied, syllables_in, without_slip, words_of
from descant.lyrics.guessing import LanguageGuess, guess_sung_language, written_language
from descant.lyrics.languages import LANGUAGES, language_named
from descant.lyrics.scripts import ROMANISED_LANGUAGES, script_of
from descant.lyrics.syllables import with_hyphens
from descant.score.imported import ImportedTrack, PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.remarks import OnWords
from descant.source.grouping import rows_while

_SPOKEN = NoteOptions(rap=True)
# A longer run with no slur or extender is more likely to have lost its words.
_LONGEST_UNMARKED_RUN = 3
# In words. After more on single notes, a lower voice that is seldom there has left off.
_LONGEST_UNISON = 3
# So many words are enough to tell their language.
_PASSAGE = 20
# A finer division of a beat is a rounding error, or comes from playing.
_FINEST_DIVISION = 96


def voices_of(
    lines: Sequence[tuple[str, Sequence[SoundedNote]]], stated: StatedLanguage, report: ImportReport
) -> list[ImportedTrack]:
    """Make a track of each line, and one more for each lower note of its chords.

    Lines in Latin letters share one language, since one line may have too few words to tell.
    """
    every = [list(words_of(notes)) for _, notes in lines]
    syllables = [[each for word in words for each in _hyphenated(word)] for words in every]
    in_latin = [at for at, own in enumerate(syllables) if _is_in_latin_letters(own)]
    latin = [each for at in in_latin for each in syllables[at]]
    text = " ".join(latin).replace("- ", "")
    guess = _language(latin, written_language(text), stated)
    shared = guess.name if guess.name in LANGUAGES else "english"
    if guess.is_lacking:
        report_unknown_language([lines[at][0] for at in in_latin if syllables[at]], text, report)
    elif shared != "english" and not guess.is_clear:
        report.say(OnWords(f"The language of the words is in doubt, and is set to {shared}."))
    parts = []
    for at, ((track, _), words) in enumerate(zip(lines, every, strict=True)):
        if guess.name in ("", "english"):
            words = [each for word in words for each in without_slip(word, track, report)]
        language = shared if at in in_latin else _language_of_script(syllables[at], stated)
        if at in in_latin and not guess.is_lacking:
            _report_other_languages(words, language, track, report)
        parts += _parts(track, words, language, report)
    return parts


def _report_other_languages(
    words: Sequence[Sequence[SoundedNote]], language: str, track: str, report: ImportReport
) -> None:
    """Point out the passages whose words are clearly in another language than their voice."""
    spoken = [word for word in words if word[0].text]
    for first in range(0, len(spoken), _PASSAGE // 2):
        passage = spoken[first : first + _PASSAGE]
        guess = written_language(" ".join("".join(syllables_in(word)) for word in passage))
        if guess.is_clear and guess.name in LANGUAGES and guess.name != language:
            fact = OnWords(
                f"Some words seem to be in {guess.name}, and are sung in {language} unless their "
                "section gets a `language:` line"
            )
            for word in passage:
                report.in_bar(word[0].printed.bar, fact, track)


def _is_in_latin_letters(syllables: Sequence[str]) -> bool:
    return 5 * sum(script_of(each) != "latin" for each in syllables) <= len(syllables)


def _language(
    syllables: Sequence[str], written: LanguageGuess, stated: StatedLanguage
) -> LanguageGuess:
    """The language of words in Latin letters. The file's default gives way to clear words."""
    sung = guess_sung_language(syllables, stated.name * (stated.name in ROMANISED_LANGUAGES))
    if sung in ROMANISED_LANGUAGES and (stated.is_default or stated.name in ("", sung)):
        return LanguageGuess(sung, True)
    is_usable = stated.name not in ("", "english", *ROMANISED_LANGUAGES)
    if is_usable and not (stated.is_default and written.is_clear):
        return LanguageGuess(stated.name, True)
    is_too_short = written.name in LANGUAGES and written.name != sung
    return LanguageGuess("") if is_too_short else written


def _language_of_script(syllables: Sequence[str], stated: StatedLanguage) -> str:
    """Chinese characters alone may be Cantonese or Japanese, if the file says so."""
    language = guess_sung_language(syllables)
    is_stated = language == "mandarin" and "han" in language_named(stated.name).scripts
    return stated.name if is_stated else language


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
    line_starts = _line_starts(words, language)

    parts = []
    for depth in range(max((len(note.printed.pitches) for note in notes), default=0)):
        sung = [
            pair
            for at in _words_of_lower_line(words, depth)
            for pair in zip(words[at], lyrics[at], strict=True)
        ]
        name = f"{track} {'low' if depth == 1 else f'low {depth}'}" if depth else track
        played = _tied(sung, depth, line_starts)
        edges = (edge for note in played for edge in (note.onset, note.end))
        is_notated = all(edge.denominator <= _FINEST_DIVISION for edge in edges)
        parts.append(ImportedTrack(name, played, language=language, is_notated=is_notated))
    for note in notes:
        if language == "japanese" and "han" in map(script_of, note.text):
            report.in_bar(
                note.printed.bar, OnWords("Kanji are kept, and need their readings in kana"), track
            )
        if len(note.printed.pitches) > 1:
            report.in_bar(note.printed.bar, "The lower notes of chords are further voices", track)
    return parts


def _words_of_lower_line(words: Sequence[Sequence[SoundedNote]], depth: int) -> list[int]:
    """Return the indexes of the words that the notes at this depth of the chords sing.

    Single notes are unisons in a line or a phrase that is mostly in chords, and between two chords.
    """
    divides = [any(len(note.printed.pitches) > depth for note in word) for word in words]
    if 2 * sum(divides) > len(words):
        return list(range(len(words)))
    sung: list[int] = []
    for phrase in rows_while(
        range(len(words)), lambda row, at: words[row[-1]][-1].end >= words[at][0].onset
    ):
        divided = [at for at in phrase if divides[at]]
        if 2 * len(divided) > len(phrase):
            sung += phrase
            continue
        gaps = (range(a, b) for a, b in pairwise(divided) if b - a <= _LONGEST_UNISON + 1)
        sung += sorted(set(divided).union(*gaps))
    return sung


def _hyphenated(word: Sequence[SoundedNote]) -> list[str]:
    return with_hyphens([text for text in syllables_in(word) if text != NEXT_SYLLABLE])


def _line_starts(words: Sequence[Sequence[SoundedNote]], language: str) -> set[int]:
    """The `id` of each note on which the file starts a line: a capital after punctuation.

    Outside German, which gives every noun one, a capital after a rest does too.
    """
    starts = set()
    before = None
    for word in words:
        first, spoken = word[0], [note for note in word if note.text]
        if not spoken:
            continue
        if before and (last := before[0].syllable):
            rests = before[1].end < first.onset
            is_capital = first.text.lstrip("'")[:1].isupper() and not (
                last.text[1:].isupper() and not rests
            )
            is_pronoun = first.text.partition("'")[0] == "I"
            is_marked = [last.ends_clause, rests and language != "german"]
            is_new = last.ends_line or (last.ends_clause and before[0].verse < first.verse)
            if is_new or (is_capital and (all if is_pronoun else any)(is_marked)):
                starts.add(id(first))
        before = spoken[-1], word[-1]
    return starts


def _lyrics(word: Sequence[SoundedNote], language: str) -> list[str]:
    """Return the lyric of each of a word's notes."""
    texts = word_lyrics(syllables_in(word), language)
    remaining = iter(texts)
    lyrics = [next(remaining) if note.text else HOLD_VOWEL for note in word]
    return lyrics if texts else [NO_WORDS, *lyrics[1:]]


def _report_guesses(word: Sequence[SoundedNote], track: str, report: ImportReport) -> None:
    if not word[0].text:
        report.in_bar(word[0].printed.bar, OnWords(f"Notes with no words sing `{NO_WORDS}`"), track)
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


def _tied(
    sung: Sequence[tuple[SoundedNote, str]], depth: int, line_starts: set[int]
) -> list[PlayedNote]:
    """Join tied notes, unless this verse has a syllable under the second."""
    played: list[PlayedNote] = []
    before = None
    for note, lyric in sung:
        pitch = note.printed.pitches[min(depth, len(note.printed.pitches) - 1)]
        is_held = before is not None and lyric == HOLD_VOWEL and is_tied(before, note)
        # A tie that reaches over a rest is a slip.
        meets = is_held and (played[-1].end >= note.onset or not note.printed.onset)
        if meets and played[-1].pitch == pitch.midi:
            played[-1] = played[-1]._replace(end=note.end)
            played[-1].origin.append(note)
        else:
            options = _SPOKEN if note.printed.is_spoken else NO_OPTIONS
            tone = PlayedNote(note.onset, note.end, pitch.midi, lyric, options, pitch, [note])
            played.append(tone._replace(syllable=note.text, starts_line=id(note) in line_starts))
        before = note
    return played

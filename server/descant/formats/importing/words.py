"""Turns lyrics as other editors hold them into lyrics as Synthesizer V wants them.

Coming in, `win-` goes on into the next syllable and an empty lyric is a note with no words.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from descant.formats.importing.input_file import ImportReport
from descant.lyrics import english, syllables
from descant.lyrics.guessing import OTHER_ALPHABET, is_unknown_language, written_language
from descant.lyrics.scripts import ROMANISED_LANGUAGES, is_romanised, script_of
from descant.score.imported import PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.remarks import OnWords
from descant.source.wording import listed, quoted

MARKS = (HOLD_VOWEL, NEXT_SYLLABLE)
_HOLD = re.compile(r"[-_ー―—–−‐~〜]+")
_PUNCTUATION = re.compile(r"""[,.;:!?¡¿"“”„«»()\[\]{}<>*/\\…、。「」『』《》【】・♪♫]""")
# Between the two letters of one vowel, or before a silent `e`. Verse makes no syllable so.
_CUT_VOWEL = re.compile(r"(?i)(?:e-[aeiuy]|[ao]-[aiouy]|[uä]-[uy])|-[^aeiouy-]*es?$")
_PIECE_OF_A_WORD = re.compile(r"[\w' ]+")
_HAS_NO_WORDS = f"has no lyrics, so it sings `{NO_WORDS}`."


def plain_text(text: str) -> str:
    """Put half-width kana, full-width letters and curly apostrophes in their plain forms."""
    text = re.sub("[’‘`´]", "'", text).replace("゛", "\u3099").replace("゜", "\u309a")
    return unicodedata.normalize("NFKC", text)


def bare_lyric(text: str) -> str:
    """Take off what is not sung. Any dash or wave alone becomes the held vowel."""
    text = plain_text(text).strip()
    if _HOLD.fullmatch(text):
        return HOLD_VOWEL
    # A long dash is punctuation, and a hyphen has look-alikes.
    text = re.sub("[‐‑]", "-", re.sub("[–—―]", " ", text))
    kept = "".join(char for char in _PUNCTUATION.sub(" ", text) if char.isprintable())
    kept = re.sub(r"\s*-[\s-]*", "-", " ".join(kept.split()).strip("_ "))
    return kept if kept in MARKS or re.search(r"[\w\ufffd]", kept) else ""


def has_vowel(text: str) -> bool:
    """Tell whether a text can be a syllable. Only plain Latin letters can show that it can't."""
    letters = "".join(filter(str.isalpha, text))
    return not letters.isascii() or bool(re.search("(?i)[aeiouy]|^h?m+$|n't|^'ll", text))


def word_lyrics(pieces: Sequence[str], language: str) -> list[str]:
    """Give a lyric for each syllable of one word, joining them unless each is sung by itself."""
    whole = "".join(piece for piece in pieces if piece != NEXT_SYLLABLE)
    if not whole or script_of(whole) != "latin" or is_romanised(pieces, language):
        return list(pieces)
    lyrics = syllables.joined(pieces)
    if lyrics[0] == "".join(pieces) and (cuts := syllables.own_hyphens(pieces, language)):
        lyrics[0] = "".join("-" * (at in cuts) + piece for at, piece in enumerate(pieces))
    return lyrics


def report_no_words(track: str, report: ImportReport) -> None:
    report.of_track(track, OnWords(_HAS_NO_WORDS), f"have no lyrics, so they sing `{NO_WORDS}`.")


def no_words_remark(track: str) -> str:
    return OnWords(f"{quoted(track)} {_HAS_NO_WORDS}", track)


def report_unknown_language(tracks: Sequence[str], text: str, report: ImportReport) -> None:
    guess = written_language(text)
    is_named = guess.is_clear and guess.is_lacking and guess.name != OTHER_ALPHABET
    perhaps = f" (perhaps {guess.name.title().replace(' Or ', ' or ')})" if is_named else ""
    names = listed([quoted(track) for track in tracks])
    sentence = (
        f"The words of {names} seem to be in a language that the notation lacks{perhaps}, "
        "and will be pronounced as English."
    )
    report.say(OnWords(sentence, *tracks[:1]))


def with_lyrics(
    notes: Sequence[PlayedNote], language: str, track: str, report: ImportReport
) -> list[PlayedNote]:
    """Give each note its final lyric, and report those that are missing or can't be sung."""
    sung = _joined(_spare_syllables_held(notes, language), language, track, report)
    has_words = any(note.lyric for note in sung)
    for index, note in enumerate(sung):
        onset, lyric = note.onset, note.lyric
        if lyric in MARKS and (not index or sung[index - 1].lyric == ""):
            sung[index] = note._replace(lyric="")
            lyric = ""
        if not lyric and has_words:
            report.at_beat(OnWords(f"Sung on `{NO_WORDS}`, having no words"), track, onset)
        elif "\ufffd" in lyric:
            report.at_beat("Unreadable in this encoding", track, onset, lyric, "lyric")
        elif language == "japanese" and any(script_of(char) == "han" for char in lyric):
            report.at_beat("Kanji that need a reading in kana", track, onset, lyric, "lyric")
        elif _is_misspelled(lyric, language):
            what = f"Kept as typed, though no standard syllable of {language}"
            report.at_beat(what, track, onset, lyric, "lyric")
    if sung and not has_words:
        report_no_words(track, report)
    return [note if note.lyric else note._replace(lyric=NO_WORDS) for note in sung]


def _is_misspelled(lyric: str, language: str) -> bool:
    """Tell whether Latin letters in a language of another script spell neither it nor English."""
    if language not in ROMANISED_LANGUAGES or script_of(lyric) != "latin" or not lyric.isalpha():
        return False
    return not is_romanised([lyric], language) and not (has_vowel(lyric) and english.is_word(lyric))


def _spare_syllables_held(notes: Sequence[PlayedNote], language: str) -> list[PlayedNote]:
    """Make a `+` hold the vowel once its word has no syllable left, as other editors do."""
    held = list(notes)
    word, used = "", 1
    for index, note in enumerate(notes):
        if note.lyric == NEXT_SYLLABLE:
            used += 1
            if used > _most_syllables(word, language):
                held[index] = note._replace(lyric=HOLD_VOWEL)
        elif note.lyric != HOLD_VOWEL:
            word, used = note.lyric, 1
    return held


def _most_syllables(lyric: str, language: str) -> int:
    if script_of(lyric) != "latin" or is_romanised([lyric], language):
        return 1
    return sum(max(syllables.counts(word, language)) for word in lyric.split())


def _joined(
    notes: Sequence[PlayedNote], language: str, track: str, report: ImportReport
) -> list[PlayedNote]:
    """Join the syllables that hyphens tie together, and take the hyphens off."""
    sung = [n if n.lyric in MARKS else n._replace(lyric=n.lyric.strip("-")) for n in notes]
    words = _hyphenated_words([note.lyric for note in notes])
    spelled = ["".join(sung[index].lyric for index in word) for word in words]
    is_known = language != "english" or not is_unknown_language(spelled)
    for word in words:
        pieces = [sung[index].lyric for index in word]
        lyrics = word_lyrics(pieces, language)
        if lyrics == pieces:
            continue
        starts = _syllable_starts(pieces, language, is_known)
        if len(starts) < len(word):
            what = "Holding a vowel, being cut into more pieces than syllables"
            report.at_beat(what, track, sung[word[0]].onset, "-".join(pieces), "word")
        for first, stop in pairwise([*starts, len(word)]):
            syllable = "".join(pieces[first:stop])
            sung[word[first]] = sung[word[first]]._replace(lyric=lyrics[first], syllable=syllable)
            for index in word[first + 1 : stop]:
                sung[index] = sung[index]._replace(lyric=HOLD_VOWEL)
    return sung


def _syllable_starts(pieces: Sequence[str], language: str, is_known: bool) -> list[int]:
    """Return which of a word's pieces start its syllables. Karaoke cuts `ha-ll` over two notes.

    Where the word's count is in doubt, or its language not `is_known`, each vowel is a syllable.
    """
    whole = "".join(pieces)
    voiced = [at for at, piece in enumerate(pieces) if has_vowel(piece)]
    # Other languages' verse parts two vowels where it needs a syllable more.
    has_a_count = language == "german" or (language == "english" and english.stress_patterns(whole))
    if not is_known or not has_a_count or not syllables.is_spelled(whole):
        return [0, *voiced[1:]]
    count = max(syllables.counts(whole, language))
    if len(pieces) <= count or (
        len(voiced) == len(pieces) and not _CUT_VOWEL.search("-".join(pieces))
    ):
        return list(range(len(pieces)))
    parts = syllables.split(whole, language, count) or []
    if len(parts) != count:
        return list(range(count))
    offsets = [0, *accumulate(map(len, pieces))]
    starts = [0]
    for left, cut in zip(range(count - 1, 0, -1), accumulate(map(len, parts)), strict=False):
        free = range(starts[-1] + 1, len(pieces) - left + 1)
        starts.append(min(free, key=lambda at: (abs(offsets[at] - cut), -at)))
    return starts


def _hyphenated_words(lyrics: Sequence[str]) -> list[list[int]]:
    """Return the indexes of each word's syllables. A lyric that can be in no word gives none."""
    words: list[list[int]] = [[]]
    goes_on = False
    for index, lyric in enumerate(lyrics):
        if lyric == HOLD_VOWEL:
            continue
        if not _PIECE_OF_A_WORD.fullmatch(lyric.strip("-")) or script_of(lyric) != "latin":
            words.append([])
        elif goes_on or lyric.startswith("-"):
            words[-1].append(index)
        else:
            words.append([index])
        goes_on = lyric.endswith("-")
    return words

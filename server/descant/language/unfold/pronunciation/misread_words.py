"""Warns of words that reach Synthesizer V as something else: hyphenated words, and numbers."""

from collections.abc import Iterator, Sequence

from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.syntax import SyllableKind
from descant.language.unfold.words.whole_words import words_among
from descant.lyrics.syllables import own_hyphens
from descant.source.diagnostics import Fix, Report, rewrite
from descant.source.text import Edit
from descant.source.wording import quoted

_NUMBERS = {
    "japanese": "ぜろ いち に さん よん ご ろく なな はち きゅう じゅう",
    "mandarin": "零 一 二 三 四 五 六 七 八 九 十",
    "cantonese": "零 一 二 三 四 五 六 七 八 九 十",
}


def warn_of_numbers(
    notes: Sequence[LaidNote],
    numbers: Sequence[int],
    languages: Sequence[str],
    phonemes: Sequence[str],
    report: Report,
) -> None:
    """Warn of numbers that leave their voice's language. `numbers` are the indexes of notes."""
    for index in numbers:
        note, language = notes[index], languages[index]
        if note.syllable and (span := note.syllable_span) and not phonemes[index]:
            text = note.syllable.text
            message = f"{quoted(text)} will be sung as English, and not as {language.capitalize()}."
            advice = "Write it as it is sung, or mark it with `{language=english}`."
            if language == "japanese":
                advice = "Give its reading, as in `3(さん)`, or mark it with `{language=english}`."
            fixes = list(_number_fixes(note, language))
            report.add("sung-number", message, span, fixes=fixes, help=[advice])


def _number_fixes(note: LaidNote, language: str) -> Iterator[Fix]:
    syllable, line = note.syllable, note.words
    if not (syllable and line) or type(line.statement) is not syntax.Lyrics:
        return
    if syllable.marks or syllable.joins_next:
        return
    span = line.span(syllable)
    names = {str(value): name for value, name in enumerate(_NUMBERS.get(language, "").split())}
    if name := names.get(syllable.text):
        # It has one note, so its morae share that.
        reading = f"{syllable.text}({name[:-1]}~{name[-1]})" if len(name) > 1 else None
        if language == "japanese":
            name = reading or f"{syllable.text}({name})"
        yield rewrite(span, name, sure=False)
    yield rewrite(span, f"{syllable.text}{{language=english}}", sure=False)


def warn_of_lost_hyphens(
    notes: Sequence[LaidNote], languages: Sequence[str], phonemes: Sequence[str], report: Report
) -> None:
    """Warn of a word's own hyphen, which is read as one between syllables."""
    for word in words_among(notes):
        is_said = any(phonemes[at] or notes[at].options.phonemes for at in word)
        sung = [notes[at] for at in word if not notes[at].holds_vowel]
        syllables = [at.syllable for at in sung if at.syllable]
        parts = [each.text for each in syllables if each.kind is SyllableKind.WORD]
        is_spelled = len(parts) == len(sung) > 1 and " " not in "".join(parts)
        if is_said or not is_spelled:
            continue
        cuts = own_hyphens(parts, languages[word.start])
        span = sung[0].syllable_span
        if not cuts or not span or any(note.doubtful for note in sung):
            continue
        if sung[-1].words is sung[0].words and sung[-1].syllable_span:
            span = span.through(sung[-1].syllable_span)
        meant = "".join(("-" if at in cuts else "") + part for at, part in enumerate(parts))
        message = f"{quoted(meant)} reaches Synthesizer V as {quoted(''.join(parts))}."
        advice = "A hyphen joins the syllables of one word, and is then dropped."
        own = [notes[at] for at in word]
        edits = tuple(edit for at in cuts for edit in _parting(own, sung[at - 1], sung[at]))
        fixes = [
            Fix(f"Write it as separate words, {quoted(meant.replace('-', ' '))}", edits, False)
        ]
        if _is_plainly_written(own):
            fixes.append(rewrite(span, f'"{meant}"' + " +" * (len(parts) - 1), sure=False))
        report.add("lost-hyphen", message, span, fixes=fixes, help=[advice])


def _parting(word: Sequence[LaidNote], before: LaidNote, after: LaidNote) -> Iterator[Edit]:
    """Take out the hyphens that join two syllables, with those of any `_` between them."""
    for note in word[word.index(before) : word.index(after) + 1]:
        syllable, line = note.syllable, note.words
        if syllable is None or line is None:
            continue
        text, in_lyrics = line.plain.text, type(line.statement) is syntax.Lyrics
        if note is after and syllable.joins_previous:
            column = text.index("-", syllable.start)
            yield Edit(line.between(column, column + 1), "")
        elif note is not after and syllable.joins_next:
            end = syllable.marks.start if syllable.marks else syllable.end
            column = text.rindex("-", 0, end)
            is_touched = in_lyrics and not syllable.marks and text[end : end + 1].strip()
            yield Edit(line.between(column, column + 1), " " if is_touched else "")


def _is_plainly_written(word: Sequence[LaidNote]) -> bool:
    """Whether a word stands in one piece on a `lyrics:` line, with no sign or mark in it."""
    line, first, last = word[0].words, word[0].syllable, word[-1].syllable
    if not (line and first and last) or type(line.statement) is not syntax.Lyrics:
        return False
    letters = line.plain.text[first.start : last.end].replace("-", "").replace("'", "")
    return word[-1].words is line and letters.isalpha() and not last.marks

"""Has a voice's Latin words sung as English, where its Japanese is written in kana."""

from collections.abc import Iterator

from descant.edit.fixes import ChosenFix
from descant.edit.voices import declare_voices, with_voice_option
from descant.language.analysis import Analysis
from descant.language.japanese_checks import says_how
from descant.language.parse import syntax
from descant.language.parse.nodes import sung_syllables, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import SyllableKind
from descant.lyrics import english
from descant.lyrics.scripts import SIGNS, is_romanised
from descant.source.diagnostics import Diagnostic, Fix, Label
from descant.source.grouping import rows_while
from descant.source.text import Span
from descant.source.wording import listed, quoted

_CODE, _OPTION = "sung-as-romaji", "latin=english"
_MOST_NAMED = 4
# Vocables, and particles that are spelled as they sound. They are no sign of either language.
_VOCABLES = frozenset("a i u e o n la ra na ru ha ya yo pa da wa wo".split())  # noqa: SIM905


def english_among_kana(analysis: Analysis) -> Iterator[ChosenFix]:
    """One fix for all the Japanese voices in which an English word would be sung as romaji."""
    spoken = []
    words: dict[str, Span] = {}
    for voice in analysis.score.voices:
        declared = analysis.outline.voices.get(name_key(voice.name))
        if declared and voice.language == "japanese" and voice.notes and not declared.rules.latin:
            found = _misread(analysis, {note.lyric_span for note in voice.notes}, voice.name)
            spoken += [declared] if found else []
            words |= found
    if not spoken or _CODE in analysis.outline.opening.ignored:
        return
    edits = [with_voice_option(each.line, _OPTION) for each in spoken if each.line]
    undeclared = {each.voice.name: f"{{{_OPTION}}}" for each in spoken if not each.line}
    edits += declare_voices(analysis, undeclared) if undeclared else []
    named = listed([quoted(word) for word in words][:_MOST_NAMED])
    title = f"Sing Latin words such as {named} as English, and not as romaji"
    place = Label(next(iter(words.values())))
    yield Diagnostic(_CODE, title, place), Fix(title, tuple(edits), sure=False)


def _misread(analysis: Analysis, sung: set[Span | None], voice: str) -> dict[str, Span]:
    """A voice's English words that also spell romaji. Empty if it has words that only do that."""
    found: dict[str, Span] = {}
    has_kana = False
    for line in analysis.lines:
        syllables = [each for each in sung_syllables(line) if not each.is_sign]
        # Words that miss their notes are not yet sung by anyone.
        is_for_all = isinstance(line.statement, syntax.Lyrics) and voice_key(line) is None
        is_its_own = is_for_all or voice_key(line) == name_key(voice)
        if not (is_its_own or any(line.span(each) in sung for each in syllables)):
            continue
        has_kana = has_kana or any(each.is_unspaced for each in syllables)
        for word in rows_while(syllables, lambda row, each: each.continues(row[-1])):
            parts = [each.text for each in word if each.kind is SyllableKind.WORD]
            text = "".join(parts)
            if len(parts) < len(word) or any(map(says_how, word)) or text in SIGNS:
                continue
            if text.lower() in _VOCABLES or not is_romanised(" ".join(parts).split(), "japanese"):
                continue
            notes = analysis.notes_singing(line.span(word[0]))
            if notes and all(at.note.options.language == "english" for at in notes):
                continue
            if not english.is_word(text):
                return {}
            found.setdefault(text, line.span(word[0]))
    return found if has_kana else {}

"""Has a voice's Latin words sung as English, where its own language is written in its script."""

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
from descant.lyrics.scripts import SIGNS, is_romanised, script_of
from descant.score.model import Voice
from descant.source.diagnostics import Diagnostic, Fix, Label
from descant.source.grouping import rows_while
from descant.source.text import Span
from descant.source.wording import listed, quoted

_CODE, _OPTION = "sung-as-romaji", "latin=english"
_MOST_NAMED = 4
# What Latin letters are read as, in each language that has a script of its own.
_SPELLINGS = {
    "japanese": "romaji",
    "korean": "Korean",
    "mandarin": "pinyin",
    "cantonese": "Jyutping",
}
# Writers spell a character that has several readings, and `chang` is a name in the dictionary.
_SPELLS_READINGS = ("mandarin", "cantonese")
# Vocables, and particles that are spelled as they sound. They are no sign of either language.
_VOCABLES = frozenset("a i u e o n la ra na ru ha ya yo pa da wa wo".split())  # noqa: SIM905


def english_among_other_scripts(analysis: Analysis) -> Iterator[ChosenFix]:
    """One fix for all the voices in which an English word would be read as their own language."""
    spoken = []
    spellings: dict[str, None] = {}
    words: dict[str, Span] = {}
    for voice in analysis.score.voices:
        declared = analysis.outline.voices.get(name_key(voice.name))
        if declared and voice.language in _SPELLINGS and voice.notes and not declared.rules.latin:
            found = _misread(analysis, voice)
            if found:
                spoken.append(declared)
                spellings[_SPELLINGS[voice.language]] = None
                words |= found
    if not spoken or _CODE in analysis.outline.opening.ignored:
        return
    edits = [with_voice_option(each.line, _OPTION) for each in spoken if each.line]
    undeclared = {each.voice.name: f"{{{_OPTION}}}" for each in spoken if not each.line}
    edits += declare_voices(analysis, undeclared) if undeclared else []
    named = listed([quoted(word) for word in words][:_MOST_NAMED])
    title = f"Sing Latin words such as {named} as English, and not as {listed([*spellings])}"
    place = Label(next(iter(words.values())))
    yield Diagnostic(_CODE, title, place), Fix(title, tuple(edits), sure=False)


def _misread(analysis: Analysis, voice: Voice) -> dict[str, Span]:
    """A voice's English words that also spell its language. Empty if any word only does that."""
    found: dict[str, Span] = {}
    sung = {note.lyric_span for note in voice.notes}
    has_own_script = False
    for line in analysis.lines:
        syllables = [each for each in sung_syllables(line) if not each.is_sign]
        # Words that miss their notes are not yet sung by anyone.
        is_for_all = isinstance(line.statement, syntax.Lyrics) and voice_key(line) is None
        is_its_own = is_for_all or voice_key(line) == name_key(voice.name)
        if not (is_its_own or any(line.span(each) in sung for each in syllables)):
            continue
        has_own_script = has_own_script or any(
            script_of(each.text) != "latin" for each in syllables
        )
        doubtful: dict[str, Span] = {}
        has_english = False
        for word in rows_while(syllables, lambda row, each: each.continues(row[-1])):
            parts = [each.text for each in word if each.kind is SyllableKind.WORD]
            text = "".join(parts)
            if len(parts) < len(word) or any(map(says_how, word)) or text in SIGNS:
                continue
            if not is_romanised(" ".join(parts).split(), voice.language):
                has_english = has_english or english.is_word(text)
                continue
            if text.lower() in _VOCABLES:
                continue
            notes = analysis.notes_singing(line.span(word[0]))
            if notes and all(at.note.options.language == "english" for at in notes):
                continue
            if not english.is_word(text):
                return {}
            doubtful.setdefault(text, line.span(word[0]))
        if doubtful and voice.language in _SPELLS_READINGS and not has_english:
            return {}
        for text, span in doubtful.items():
            found.setdefault(text, span)
    return found if has_own_script else {}

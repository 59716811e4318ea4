"""`voice` lines: for tracks that were added, and for what an edit would change by the way."""

from collections.abc import Mapping, Sequence
from itertools import count

from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import language_of, script_of
from descant.notate.values import in_quotes
from descant.notate.voices import voices_of
from descant.pull.changes import NewVoice
from descant.pull.layout import Layout
from descant.pull.lines import above, below
from descant.score.imported import ImportedTrack
from descant.score.model import Score, Voice
from descant.source.text import Edit, Span


def as_voices(score: Score, new_voices: Sequence[NewVoice]) -> list[Voice]:
    """Named as an import would name them, and still without notes."""
    taken = {name_key(voice.name) for voice in score.voices}
    voices = []
    for track, singer, language, notes in new_voices:
        stem = voices_of([ImportedTrack(track=track, notes=())], score.bars(), False, [])[0].name
        if stem == "lead" != track.lower():
            stem = "part"
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        if language is None or language not in LANGUAGES:
            language = language_of(script_of(note.lyric) for note in notes)
        singer = (singer or "").strip() or None
        voices.append(Voice(name, track, language, (), {}, {}, Span(0, 0), singer))
    return voices


def voices_restored(layout: Layout, score: Score, voices: Sequence[Voice]) -> list[Edit]:
    """States what `score` has lost of these voices: their order, a singer or a language."""
    now = {name_key(voice.name): voice for voice in score.voices}
    is_in_order = list(now) == [name_key(voice.name) for voice in voices]
    lost = {}
    for voice in voices:
        became = now.get(name_key(voice.name))
        words = []
        # A voice that stops following another would lose that one's singer.
        if voice.singer and not (became and became.singer):
            words.append(in_quotes(voice.singer))
        if became is None or became.language != voice.language:
            words.append(voice.language)
        if words or not is_in_order:
            lost[voice.name] = " ".join(words)
    return declarations(layout, voices, (), lost)


def declarations(
    layout: Layout, voices: Sequence[Voice], added: Sequence[Voice], stated: Mapping[str, str]
) -> list[Edit]:
    """`stated` holds the singer or language to write, by voice name."""
    declared = {
        name_key(line.statement.voice.text): line
        for line in layout.lines
        if isinstance(line.statement, syntax.VoiceDeclaration)
    }
    edits = []
    for name, words in stated.items():
        if words and (line := declared.get(name_key(name))):
            colon = "" if ":" in line.plain.text[: line.extent[1]] else ":"
            edits.append(Edit.insert(line.whole_span.end, f"{colon} {words}"))
    # Declared voices come first, so the others are declared too, to keep the tracks' order.
    undeclared = [voice.name for voice in voices if name_key(voice.name) not in declared]
    if not added and not stated.keys() & undeclared:
        return edits
    texts = [f"voice {name}: {stated.get(name, '')}".removesuffix(": ") for name in undeclared]
    for voice in added:
        singer = f" {in_quotes(voice.singer)}" if voice.singer else ""
        track = f" {{track={in_quotes(voice.track)}}}" * (voice.track != voice.name)
        texts.append(f"voice {voice.name}:{singer} {voice.language}{track}")

    opening = layout.statements[layout.outline.opening]
    settings = [line for line in opening if isinstance(line.statement, syntax.Setting)]
    if heads := list(declared.values()) or settings:
        return [*edits, below(layout, heads[-1], texts)]
    first = next(line for line in layout.lines if line.statement)
    return [*edits, above(layout, first, [*texts, ""])]

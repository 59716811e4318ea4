"""`voice` lines: for tracks that were added, and for what an edit would change by the way."""

from collections.abc import Sequence

from descant.edit.lines import free_name
from descant.edit.voices import declare_voices
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import language_of, script_of
from descant.notate.values import in_quotes
from descant.notate.voices import voices_of
from descant.pull.changes import NewVoice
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
        name = free_name(stem, taken, "-")
        taken.add(name_key(name))
        if language is None or language not in LANGUAGES:
            language = language_of(script_of(note.lyric) for note in notes)
        singer = (singer or "").strip() or None
        voices.append(Voice(name, track, language, (), {}, {}, Span(0, 0), singer))
    return voices


def voices_restored(analysis: Analysis, voices: Sequence[Voice]) -> list[Edit]:
    """State what a text has lost of these voices: their order, a singer or a language."""
    now = {name_key(voice.name): voice for voice in analysis.score.voices}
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
    return declare_voices(analysis, lost, [voice.name for voice in voices])


def new_declarations(analysis: Analysis, added: Sequence[Voice]) -> list[Edit]:
    """A `voice` line for each track that was added, after those of the song's voices."""
    bodies = {}
    for voice in added:
        singer = f"{in_quotes(voice.singer)} " if voice.singer else ""
        track = f" {{track={in_quotes(voice.track)}}}" if voice.track != voice.name else ""
        bodies[voice.name] = singer + voice.language + track
    order = [voice.name for voice in (*analysis.score.voices, *added)]
    return declare_voices(analysis, bodies, order)

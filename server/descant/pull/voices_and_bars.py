"""Edits that make room for the notes and move none: `voice` lines, and bars at either end."""

from collections.abc import Sequence

from descant.edit.lines import free_name, insert_after, insert_before, last_statement
from descant.edit.settings import state_settings
from descant.edit.voices import declare_voices
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import language_of, script_of
from descant.notate.values import in_quotes
from descant.notate.voice_names import own_name
from descant.pull.layout import NoteLayout
from descant.pull.wanted import NewVoice
from descant.score.model import Score, Voice
from descant.score.time import Fraction
from descant.source.text import Edit, Span


def as_voices(score: Score, new_voices: Sequence[NewVoice]) -> list[Voice]:
    """Make voices of new tracks, named as an import would name them, and still without notes."""
    taken = {name_key(voice.name) for voice in score.voices}
    voices = []
    for track, singer, language, notes in new_voices:
        name = free_name(own_name(track, singer) or "part", taken, "-")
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
    return declare_voices(analysis, lost, [voice.name for voice in voices]) if lost else []


def new_declarations(analysis: Analysis, added: Sequence[Voice]) -> list[Edit]:
    """A `voice` line for each track that was added, after those of the song's voices."""
    bodies = {}
    for voice in added:
        singer = f"{in_quotes(voice.singer)} " if voice.singer else ""
        track = f" {{track={in_quotes(voice.track)}}}" if voice.track != voice.name else ""
        bodies[voice.name] = singer + voice.language + track
    order = [voice.name for voice in (*analysis.score.voices, *added)]
    return declare_voices(analysis, bodies, order)


def _new_heading(layout: NoteLayout, stem: str) -> str:
    return f"[{free_name(stem, {each.key for each in layout.analysis.outline.headed}, ' ')}]"


def _bars_missing(layout: NoteLayout, end: Fraction) -> int:
    bars = layout.analysis.bars
    return max(bars.needed(end) - bars.at(layout.playings[-1].end), 0)


def lengthened(layout: NoteLayout, end: Fraction) -> list[Edit]:
    """Make room up to a beat, unless the last section will grow with its notes."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    # Chords would repeat into a longer section, dynamics spread over it, and each playing grow.
    meters = section.reading.meter
    is_fixed = section.chords or section.dynamics or section.is_partial_copy
    if is_fixed or len(meters) > section.length or section.written.times > 1:
        lines = ["", _new_heading(layout, "Ending"), f"bars: {more}"]
        changes = layout.analysis.score.meters
        if len(changes) > 1 or len(meters) > 1:
            _, last_meter = changes[-1]
            lines.append(f"meter: {last_meter}")
        last = last_statement(layout.analysis.sections[-1])
        return [insert_after(layout.analysis, last, *lines, indented=False)]
    return stretched(layout, end) if "bars" in section.settings else []


def stretched(layout: NoteLayout, end: Fraction) -> list[Edit]:
    """Give the last section the `bars:` with which it reaches a beat."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    return state_settings(layout.analysis, section, {"bars": str(section.length + more)})


def count_in(layout: NoteLayout) -> list[Edit]:
    """Add an empty section, to keep the bars of a pickup that is being removed."""
    first, bars = layout.analysis.outline.sections[0], layout.analysis.bars.at(layout.start)
    lines = [_new_heading(layout, "Count-in"), f"bars: {bars}", ""]
    top = first.heading
    if top is None:
        top = min([*first.lines, *first.exceptions], key=lambda line: line.offset)
        lines.append(_new_heading(layout, "Song"))
    return [insert_before(layout.analysis, top, *lines, indented=False)]

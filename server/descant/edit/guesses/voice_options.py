"""Moves to its `voice` line an option that is written after `follow` or on a note."""

from descant.edit.lines import insert_after
from descant.edit.options import typed_options
from descant.edit.voices import declare_voices, with_voice_option
from descant.language.analysis import Analysis
from descant.language.option_values import BadValue, read_value, removal_of, states
from descant.language.outline import DeclaredVoice
from descant.language.parse import syntax
from descant.language.parse.nodes import is_sung, notes_of, voice_key
from descant.language.parse.syntax import Line, Word
from descant.score.options import ON_A_NOTE, VOICE_OPTIONS
from descant.score.parameters import MODE_PREFIX, vocal_mode
from descant.source.diagnostics import Fix, rewrite
from descant.source.text import Edit
from descant.source.wording import quoted


def given_to_voice(analysis: Analysis, declared: DeclaredVoice, option: str) -> list[Edit]:
    """Add an option to a voice's line, which is written if there is none."""
    if declared.line:
        return [with_voice_option(declared.line, option)]
    return declare_voices(analysis, {declared.voice.name: f"{{{option}}}"})


def belongs_to_a_voice(line: Line, key: str) -> bool:
    """Whether a `voice` line takes an option that this line does not."""
    if isinstance(line.statement, syntax.Follow):
        return key in VOICE_OPTIONS or key.startswith(MODE_PREFIX)
    is_sung_on = isinstance(line.statement, syntax.Tune | syntax.Lyrics)
    return is_sung_on and key in VOICE_OPTIONS and key not in ON_A_NOTE


def moved_to_voice(analysis: Analysis, line: Line, block: syntax.Options, name: Word) -> Fix | None:
    """None where the whole track can't have been meant, or has another value."""
    key, is_follow = name.text.lower(), isinstance(line.statement, syntax.Follow)
    declared = analysis.outline.voices.get(voice_key(line) or "")
    stated = _stated(declared).get(key) if declared else None
    is_own_line = is_follow or isinstance(line.statement, syntax.Notes)
    is_for_the_track = is_follow or (is_own_line and not stated and _opens_the_line(line, block))
    if key == "gain" and not is_for_the_track and not states(block, "loudness"):
        return rewrite(line.span(name), "loudness", sure=False)
    if not (declared and is_own_line) or key == "mute":
        return None
    option = typed_options(line, block)[key]
    removal = removal_of(line, block, [vocal_mode(name.text) or key])
    if is_follow and not removal.text:
        start = len(line.plain.text[: block.start].rstrip())
        removal = Edit(line.between(start, block.end), "")
    voice = declared.voice.name
    if stated is None:
        edits = (removal, *given_to_voice(analysis, declared, option))
        return Fix(f"Move {quoted(option)} to `voice {voice}`, for all its track", edits, False)
    if stated.lower() == option.lower():
        return Fix(f"Leave {quoted(option)} to `voice {voice}`, which has it", (removal,), False)
    curve = _as_a_curve(analysis, line, voice, option, stated) if key == "gain" else None
    if curve is None:
        return None
    title = f"Write `{curve}`, as `voice {voice}` has {quoted(stated)}"
    return Fix(title, (removal, insert_after(analysis, line, curve)), sure=False)


def _stated(declared: DeclaredVoice) -> dict[str, str]:
    line = declared.line
    parts = line.statement.parts if line and type(line.statement) is syntax.VoiceDeclaration else ()
    blocks = [typed_options(line, at) for at in parts if line and isinstance(at, syntax.Options)]
    return {key: option for block in blocks for key, option in block.items()}


def _opens_the_line(line: Line, block: syntax.Options) -> bool:
    first = next(filter(is_sung, notes_of(line)), None)
    return first is not None and first.options is block


def _as_a_curve(analysis: Analysis, line: Line, voice: str, gain: str, stated: str) -> str | None:
    """The loudness that makes up the difference between two gains, for a whole section."""
    body = analysis.section_at(line.offset).body
    label = f"{voice}.loudness"
    has_curve = any(at.typed.strip().lower().startswith(label.lower()) for at in body)
    if not isinstance(line.statement, syntax.Follow) or line.statement.at or has_curve:
        return None
    try:
        own, usual = (
            read_value(VOICE_OPTIONS["gain"], at.partition("=")[2]) for at in (gain, stated)
        )
    except BadValue:
        return None
    return f"{label}: {ON_A_NOTE['loudness'].in_range(own - usual):g}"

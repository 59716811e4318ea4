"""Reads a setting, a voice's line, a heading or a range that is put in a writer's own words."""

import re

from descant.edit.costly_fixes import WRONG_BARS
from descant.edit.guesses.whole_lines import CHANGES_THE_MUSIC, LIKE_LINE, NO_BAND
from descant.edit.lines import insert_after, remove
from descant.language.analysis import Analysis
from descant.language.option_values import BadValue, read_language
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.vocabulary import READY_VOICES
from descant.source.diagnostics import Diagnostic, Fix, rewrite
from descant.source.text import Edit, Span, letters_key

_KINDS_OF_VOICE = {*READY_VOICES, "baritone", "mezzo", "contralto", "male", "female"}
_SHIFT = (
    r"(?:transposed?:? *)?(?P<way>up |down |[+-]|(?<=[: ])) *"
    r"(?P<size>\d+|(?:an? |one |1 )?(?:octave|half[ -]step|semitone|whole[ -]step|tone))"
    r"(?: *(?:semitones?|half[ -]steps|st))?"
)
_SIZES = {"octave": 12, "half": 1, "semitone": 1, "whole": 2, "tone": 2}
_AFTER_LIKE = re.compile(
    rf"(?P<name>.+?),? +(?:\(?(?=transp|up |down |[+-]){_SHIFT}\)?|(?P<remark>\([^()\d]+\)))", re.I
)
_NUMBER = r"\d+(?:\.\d+)?"


def language_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """Latin, a tag such as `en-US`, or a kind of voice where a language goes."""
    span = found.primary.span
    line, typed = analysis.line_at(span.start), analysis.text_of(span).lower()
    is_voice = line is not None and isinstance(line.statement, syntax.VoiceDeclaration)
    if not (line and (is_voice or "language" in found.message)):
        return None
    if typed in ("latin", "la", "latina"):
        title = "Sing Latin with Italian's sounds, as Synthesizer V has no Latin"
        return Fix(title, (Edit(span, "italian"),), sure=False)
    if is_voice and typed in _KINDS_OF_VOICE:
        edit = Edit(Span(span.start - 1, span.end), "")
        return Fix(f"Leave out `{typed}`, which is no singer or language", (edit,), sure=False)
    if not (tag := re.fullmatch(r"([a-z]{2})[-_](?!hk|mo)[a-z]{2}", typed)):
        return None
    try:
        return rewrite(span, read_language(tag[1]), sure=False)
    except BadValue as problem:
        return rewrite(span, problem.meant, sure=False) if problem.meant else None


def value_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-value`: `transpose: up 2`, `key: +2`, `swing: straight` or `tempo: a tempo`."""
    line = analysis.line_at(found.primary.span.start)
    if line is None:
        return None
    typed = line.typed.split(" #")[0].strip()
    label, _, value = (part.strip() for part in typed.lower().partition(":"))
    start, meant = line.offset + len(line.indentation), None
    shift = re.fullmatch(rf" ?{_SHIFT}", f" {value}")
    section = analysis.section_at(line.offset)
    if shift and (label == "transpose" or (label == "key" and shift["way"] and section.source)):
        meant = f"transpose: {_semitones(shift)}"
    elif label == "meter" and (added := re.fullmatch(r"\(?([1-9](?:\+[1-9])+)\)?(/\d+)", value)):
        meant = f"meter: {sum(map(int, added[1].split('+')))}{added[2]}"
    elif label == "swing" and value in ("straight", "none", "0", "0%"):
        meant = "swing: 50%"
    elif label == "tempo" and value in ("a tempo", "tempo primo", "tempo i"):
        tempos = analysis.score.stated_tempos
        earlier = {each.bpm for each in tempos if each.beat <= section.start}
        meant = f"tempo: {tempos[0].bpm:g}" if section.start and len(earlier) == 2 else None
    elif label == "tempo":
        meant = _tempo_with_beats(value, float(section.bars.start(section.length)))
    return rewrite(Span(start, start + len(typed)), meant, sure=False) if meant else None


def _semitones(shift: re.Match[str]) -> int:
    size = shift["size"].lower()
    steps = int(size) if size.isdigit() else next(n for word, n in _SIZES.items() if word in size)
    return -steps if shift["way"].lower() in ("down ", "-") else steps


def _tempo_with_beats(value: str, beats: float) -> str | None:
    """Give the one step or ramp that lacks a length the beats that the others leave."""
    steps = [re.fullmatch(rf"{_NUMBER}(>{_NUMBER})?(?::({_NUMBER}))?", at) for at in value.split()]
    read = [step for step in steps if step]
    lacking = [step for step in read if not step[2] and (step[1] or step is not read[-1])]
    left = beats - sum(float(step[2] or 0) for step in read)
    if len(read) < max(len(steps), 2) or len(lacking) != 1 or left <= 0:
        return None
    return "tempo: " + " ".join(f"{at[0]}:{left:g}" if at in lacking else at[0] for at in read)


def after_like(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `unknown-section`: `like Chorus +2`, or `like Chorus (softer)`."""
    span = found.primary.span
    line, parts = analysis.line_at(span.start), _AFTER_LIKE.fullmatch(analysis.text_of(span))
    if not (line and parts):
        return None
    if name_key(parts["name"]) not in (name_key(at.written.name) for at in analysis.sections):
        return None
    cut = Edit(Span(span.start + parts.end("name"), span.end), "")
    if remark := parts["remark"]:
        if CHANGES_THE_MUSIC.search(remark) or span.end != line.end:
            return None
        return Fix("Make the remark a comment", (cut._replace(text=f" # {remark}"),), sure=False)
    setting = f"transpose: {_semitones(parts)}"
    edits = (cut, insert_after(analysis, line, setting))
    return Fix(f"Write `{setting}` under the heading", edits, sure=False)


def like_below_its_heading(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """`like: Verse` as a line of its own."""
    line = analysis.line_at(found.primary.span.start)
    like = LIKE_LINE.fullmatch(line.typed.strip()) if line else None
    section = analysis.section_at(found.primary.span.start)
    if not (line and like and (heading := section.written.heading)) or section.source:
        return None
    end = heading.offset + heading.typed.index("]") + 1
    edits = (Edit.insert(end, f" like {like[1]}"), remove(analysis, line))
    return Fix("Move `like` to the heading", edits, sure=False)


def range_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-range`: bars counted from the song's start, or a last bar that is miscounted."""
    span = found.primary.span
    line, bars = analysis.line_at(span.start), re.fullmatch(r"@(\d+)-(\d+)", analysis.text_of(span))
    # A wrong bar moves the ends of lines and sections, so it is mended first.
    if not (line and bars) or any(each.code in WRONG_BARS for each in analysis.errors):
        return None
    if isinstance(line.statement, syntax.Heading):
        return next((fix for fix in found.fixes if f"@{bars[1]}-" in fix.title), None)
    if found.related:
        return next(iter(found.fixes), None) if type(line.statement) is syntax.Follow else None
    section, first, last = analysis.section_at(line.offset), int(bars[1]), int(bars[2])
    earlier = (at for at in analysis.played_sections if at.start < section.start)
    before = sum(at.length * len(at.playings) for at in earlier)
    if isinstance(line.statement, syntax.Notes):
        return (
            next(iter(found.fixes), None)
            if first <= last and "notes end" in found.message
            else None
        )
    if before < first <= last <= before + section.length:
        fix = rewrite(span, f"@{first - before}-{last - before}", sure=False)
        return fix._replace(title=f"{fix.title}, as a section counts its own bars")
    if first <= section.length < last:
        return rewrite(span, f"@{first}-{section.length}", sure=False)
    return None


def bars_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `section-too-short`: `bars:` shortens a copy, and gives way to a section's own notes."""
    section = analysis.section_at(found.primary.span.start)
    if any(each.code in WRONG_BARS for each in analysis.errors):
        return None
    if found.fixes:
        return found.fixes[0]
    stated = next((at for at in section.body if re.match(r"(?i)\s*bars *:", at.typed)), None)
    if stated is None:
        return None
    return Fix("Remove `bars:`, as the notes last longer", (remove(analysis, stated),), sure=False)


def style_of_a_section(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `misplaced`: a second style, which the band can't change to."""
    line = analysis.line_at(found.primary.span.start)
    label, _, value = line.typed.strip().lower().partition(":") if line else ("", "", "")
    if not line or label != "style" or letters_key(value) in NO_BAND:
        return None
    if any(at.typed.lower().startswith("style") for at in analysis.sections[0].body if at != line):
        title = "Make it a comment: the band keeps the song's style here, as it can't change it"
        return Fix(title, (Edit.insert(line.whole_span.start, "# "),), sure=False)
    return None


def part_of_a_section(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """A heading such as `[Chorus@5-8]` or `[Chorus]@5-8`, with no `like`."""
    line = analysis.line_at(found.primary.span.start)
    parts = re.match(r"\[([^]@]+?) *(?:\] *(@[\d.-]+)|(@[\d.-]+)\])", line.typed) if line else None
    if not (line and parts) or "like" in line.typed[parts.end() :]:
        return None
    if name_key(parts[1]) not in (name_key(at.written.name) for at in analysis.sections):
        return None
    meant = f"[{parts[1]}] like {parts[1]}{parts[2] or parts[3]}"
    return rewrite(Span(line.offset, line.offset + parts.end()), meant, sure=False)

"""Finds what is nearest to a style, feel or kit that the band lacks."""

import re
from collections.abc import Sequence

from descant.band.choices import BandChoice, Feel, named
from descant.band.styles import Catalogue
from descant.compose.idioms import kindred_style
from descant.edit.guesses.whole_lines import NO_BAND, USUAL_SWING
from descant.edit.lines import insert_after
from descant.language.analysis import Analysis
from descant.source.diagnostics import Fix, line_removal, rewrite
from descant.source.text import Span, letters_key

_GENTLE = re.compile(
    "chor|choir|classic|orchestr|opera|sacred|carol|ambient|cinema|musical|theat|enka"
)
_SWUNG = re.compile("sw[iu]ng|shuffle", re.IGNORECASE)
# Shorter words, such as `the`, say nothing of a feel.
_SHORTEST_CLUE = 4


def nearest_style(analysis: Analysis, name: str, span: Span, known: Catalogue) -> Fix:
    """The last style that a name holds, as in `indie folk`, or else a kindred one."""
    line = analysis.line_at(span.start)
    if line and letters_key(name) in NO_BAND:
        return line_removal(line.whole_span, "Remove the line, so that no band plays")
    # In `city pop` and `synth pop` it is the other word that counts.
    held = [at for at in re.findall(r"\w+", name.casefold()) if at in known.names() and at != "pop"]
    # A `jazz ballad` is slow jazz, while a `rock ballad` is a ballad.
    held = held if "rock" in held else [at for at in held if at != "ballad"] or held
    otherwise = "ballad" if _GENTLE.search(name.casefold()) else "pop"
    instead = held[-1] if held else kindred_style(name, otherwise=otherwise)
    fix = rewrite(span, instead, sure=False)
    # `bolero` and `disco` are feels of other styles.
    styles, _ = known.styles_and_problems()
    feel = next((named(each.feels, name) for each in styles if each.name == instead), None)
    if not (line and feel) or "feel" in analysis.outline.opening.settings:
        return fix
    edits = (*fix.edits, insert_after(analysis, line, f"feel: {feel.name}"))
    return Fix(f"{fix.title}, with `feel: {feel.name}`", edits, sure=False)


def nearest_choice(analysis: Analysis, name: str, span: Span, known: Sequence[BandChoice]) -> Fix:
    """The feel, kit, tuning or preset that has most of a name's words, or else the default."""
    line, feels = analysis.line_at(span.start), [at for at in known if isinstance(at, Feel)]
    if line and feels and _SWUNG.search(name):
        if swung := next((feel for feel in feels if feel.swing >= USUAL_SWING), None):
            return rewrite(span, swung.name, sure=False)
        section = analysis.section_at(line.offset)
        # A section's swing would carry on after it, where its feel does not.
        if not section.written.heading and not section.reading.states_swing:
            return rewrite(line.whole_span, f"swing: {USUAL_SWING}%", sure=False)
    clues = [at for at in re.findall("[a-z]+", name.casefold()) if len(at) >= _SHORTEST_CLUE]

    def likeness(choice: BandChoice) -> tuple[int, int]:
        own, about = choice.name.casefold(), choice.description.casefold()
        return sum(clue in own for clue in clues), sum(clue in about for clue in clues)

    return rewrite(span, max(known, key=likeness).name, sure=False)

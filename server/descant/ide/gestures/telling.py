"""What the user is told of a gesture: its name in the Undo menu, its question and its notice."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from descant.ide.gestures import kinds
from descant.ide.gestures.outcomes import Outcome
from descant.ide.gestures.planning import Plan
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.pull.layout import WorkingNotes, during
from descant.score.time import Fraction
from descant.source.grouping import grouped
from descant.source.wording import count, first_few, quoted

# A gesture is expected to bring these, so they are left to the editor's list of problems.
_UNTOLD = ("no-words", "broken-word")


def label_of(gesture: kinds.Gesture) -> str:
    if isinstance(gesture, kinds.Add):
        return "Add Note"
    if isinstance(gesture, kinds.Lyric):
        return "Type Lyrics"
    if isinstance(gesture, kinds.Join):
        return "Join Notes"
    notes = "Note" if len(gesture.notes) == 1 else f"{len(gesture.notes)} Notes"
    return f"{type(gesture).__name__} {notes}"


def question_for(
    analysis: Analysis, gesture: kinds.Gesture, plan: Plan, own: set[str]
) -> kinds.Question:
    """Ask where a gesture is meant. `own` are the voices that it is made in."""
    if isinstance(gesture, kinds.Add):
        what = "This bar is"
    elif isinstance(gesture, kinds.Lyric):
        what = "This syllable is" if len(plan.chosen) == 1 else "These syllables are"
    else:
        what = "This note is" if len(plan.chosen) == 1 else "These notes are"
    places = sorted(plan.elsewhere, key=lambda place: place[1])
    names = list(dict.fromkeys(_place(analysis, beat) for voice, beat in places if voice in own))
    others = list(dict.fromkeys(quoted(voice) for voice, _ in places if voice not in own))
    where = [f"{word} {first_few(each)}" for word, each in (("in", names), ("by", others)) if each]
    here = "Only here" if names else "Only this voice"
    return kinds.Question(f"{what} also sung {', and '.join(where)}.", here, "Everywhere")


def _place(analysis: Analysis, beat: Fraction) -> str:
    score = analysis.score
    name = score.sections[score.section_number_at(beat)].name
    return f"bar {analysis.bars.at(beat) + 1}" + (f" ({quoted(name)})" if name else "")


def _gave_way(
    song: Analysis,
    sung: Mapping[str, Outcome],
    own: Collection[str],
    notes: Callable[[Outcome], WorkingNotes],
) -> str:
    """Count the written notes that gave way, and name the places of those that are out of sight.

    A note is out of sight if it gave way only to a copy or a follower of the selected ones.
    """
    names = {name_key(voice.name): voice.name for voice in song.score.voices}
    casualties = [(voice, note) for voice, each in sung.items() for note in notes(each)]
    by_span = grouped(casualties, lambda pair: pair[1].laid and pair[1].laid.span)
    chosen = {
        voice: [note for note in sung[voice].notes if note.number in sung[voice].selected]
        for voice in (own if casualties else ())
    }
    far = [
        soundings[0]
        for soundings in by_span.values()
        if not any(during(chosen.get(voice, []), at.onset, at.end) for voice, at in soundings)
    ]
    places = dict.fromkeys(
        f"bar {song.bars.at(note.onset) + 1}"
        + ("" if voice in own else f" of {quoted(names.get(voice, voice))}")
        for voice, note in far
    )
    if not far:
        return count(len(by_span), "note") if by_span else ""
    share = "" if len(far) == len(by_span) else f"{len(far)} "
    return f"{count(len(by_span), 'note')} ({share}in {first_few(list(places))})"


def notice_of(
    before: Analysis, after: Analysis, sung: Mapping[str, Outcome], own: Collection[str]
) -> str:
    """What a gesture did besides the obvious. `own` are the voices that it was made in."""
    told = []
    if trimmed := _gave_way(after, sung, own, lambda each: each.trimmed):
        told.append(f"Shortened {trimmed} to make room.")
    if covered := _gave_way(after, sung, own, lambda each: each.covered):
        told.append(f"Removed {covered} that lay in the way.")
    outcomes = [each for voice, each in sung.items() if voice in own or each.covered]
    if dropped := list(dict.fromkeys(quoted(word) for each in outcomes for word in each.dropped)):
        told.append(f"{first_few(dropped)} {'is' if len(dropped) == 1 else 'are'} no longer sung.")
    told += list(dict.fromkeys(remark for each in outcomes for remark in each.remarks))[:2]
    if _exceptions(after) > _exceptions(before):
        told.append("The change is written as an `except` line.")
    if any(after.score.sections[0].start < first.start for first in before.score.sections[:1]):
        told.append("An empty first section keeps the bar of the pickup.")
    surplus = Counter(at.code for at in after.diagnostics) - Counter(
        at.code for at in before.diagnostics
    )
    known = {found.message for found in before.diagnostics}
    fresh = [
        found.message
        for found in after.diagnostics
        if found.severity == "warning" and found.code in surplus and found.code not in _UNTOLD
    ]
    return " ".join([*told, *sorted(fresh, key=known.__contains__)[:1]])


def _exceptions(analysis: Analysis) -> int:
    return sum(type(line.statement) is syntax.Except for line in analysis.lines)

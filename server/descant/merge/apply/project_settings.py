"""Merges what belongs to the whole project: its tempos, its meters and the name of its export."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from descant.merge.curve_segments import points_within
from descant.merge.log import MergeLog
from descant.merge.plan.context import MergeContext
from descant.merge.records.cuts import DrawnTempo
from descant.merge.state import Points, SectionPlaces, changes_in, distinct_tempos, tempos_in
from descant.merge.wording import meters_in_words, tempos_in_words
from descant.score.time import index_at
from descant.source.wording import quoted
from descant.svp import shapes
from descant.svp.document import set_within
from descant.svp.shapes import Json


def merge_project_settings(
    context: MergeContext, returning: Sequence[DrawnTempo]
) -> list[DrawnTempo]:
    """Merge them all, and lay the tempos that return. Returns those that are to be set aside."""
    project = context.editor.project
    removed = _merge_tempo(project, context)
    _lay_tempos(project, returning, context.log)
    _merge_meter(project, context)
    _merge_export_name(project, context)
    return removed


def _merge_tempo(project: Json, context: MergeContext) -> list[DrawnTempo]:
    """Merge the tempo map. Returns what was drawn in removed bars."""
    held, base, bars, log = context.held, context.base, context.bars, context.log
    was, now, theirs = (distinct_tempos(state.tempos) for state in (base, log.song, held))
    if theirs == now:
        return []
    is_edited = now not in (was, distinct_tempos(context.edits.bars.carry_steps(base.tempos)))
    sides = tempos_in_words(now), tempos_in_words(theirs)
    if theirs == was or log.choices.overrules or (is_edited and log.text_wins("The tempo", *sides)):
        set_within(project, "time", {"tempo": context.compiled["time"]["tempo"]})
        if theirs != was:
            log.say(f"The text's tempo replaced {tempos_in_words(theirs)}.", lost=True)
        return []
    if (carried := bars.carry_steps(held.tempos)) != held.tempos and not bars.is_still:
        _store(project, carried)
    log.is_tempo_behind = distinct_tempos(tempos_in(project)) != now
    return list(_drawn_in_removed_bars(held.tempos, context))


def _store(project: Json, tempos: Points) -> None:
    set_within(project, "time", {"tempo": shapes.time((), tempos)["tempo"]})


def _tempo_at(tempos: Points, place: int) -> float:
    return tempos[index_at(tempos, place, key=itemgetter(0))][1]


def _drawn_in_removed_bars(tempos: Points, context: MergeContext) -> Iterator[DrawnTempo]:
    """The tempos of each removed stretch in which the project had some that the text did not."""
    marks, written = distinct_tempos(tempos), set(distinct_tempos(context.base.tempos))
    places = SectionPlaces(context.base)
    for before, after in pairwise(context.bars.stretches):
        start, end = max(before.end, 0), after.start
        inside = points_within(marks, start, end)
        # A mark at the start that holds to the end goes on in the bars that follow.
        if set(inside) - written - {(start, round(_tempo_at(tempos, end), 3))}:
            later = [(place - start, bpm) for place, bpm in tempos if start < place < end]
            steps = [(0, _tempo_at(tempos, start)), *later]
            yield DrawnTempo(start, end - start, places.of(start), steps)


def _lay_tempos(project: Json, returning: Sequence[DrawnTempo], log: MergeLog) -> None:
    """Put back the tempos that return with their bars."""
    for start, length, _, steps in returning:
        tempos, end = tempos_in(project), start + length
        laid = {place: bpm for place, bpm in tempos if not start <= place < end}
        laid |= {start + place: bpm for place, bpm in steps} | {end: _tempo_at(tempos, end)}
        _store(project, changes_in(sorted(laid.items())))
        log.is_tempo_behind = True
        log.say_at("The tempo changes that were set aside are back, from {bars}.", start)


def _merge_meter(project: Json, context: MergeContext) -> None:
    """Take the text's meters, unless the project changed them and wins."""
    held, log = context.held, context.log
    was, now, theirs = (changes_in(state.meters) for state in (context.base, log.song, held))
    if theirs == now:
        return
    if theirs != was:
        is_edited = was != now or not context.bars.is_still
        sides = meters_in_words(log.song), meters_in_words(held)
        if not (log.choices.overrules or (is_edited and log.text_wins("The meter", *sides))):
            log.is_meter_behind = True
            return
        log.say(f"The text's meter replaced {meters_in_words(held)}.", lost=True)
    set_within(project, "time", {"meter": context.compiled["time"]["meter"]})


def _merge_export_name(project: Json, context: MergeContext) -> None:
    """Name the export after the title, unless somebody has named it in the program."""
    was, now, theirs = context.base.render_name, context.song.render_name, context.held.render_name
    if now in (was, theirs):
        return
    if theirs in (was, "", "untitled"):
        set_within(project, "renderConfig", {"filename": now})
    else:
        context.log.say(f"The export keeps the name that it has in the project, {quoted(theirs)}.")

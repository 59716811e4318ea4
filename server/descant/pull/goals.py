"""How each wanted note is to be written: its times, its syllable, its manner and its section."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count

from descant.language.parse.syntax import SoundKind
from descant.pull.layout import Layout
from descant.pull.snapping import Edge, written_times
from descant.pull.spelling import syllables_for
from descant.pull.sung import Change
from descant.pull.targets import Target
from descant.pull.tones import Tone
from descant.score.options import NO_OPTIONS
from descant.score.time import Fraction


def goal_of(
    layout: Layout, voice: str, old: Sequence[Tone], targets: Sequence[Target], language: str
) -> list[Tone]:
    """`old` are the notes as they are sung. An added note still has to be `housed`."""
    if len(old) == len(targets) and not any(target.changed for target in targets):
        return list(old)
    models = old or next(filter(None, layout.tones.values()), [])[:1]
    numbers = count(len(layout.tones.get(voice, ())) + len(old))
    tones = []
    for target, word in zip(targets, syllables_for(targets, old, language), strict=True):
        if target.number is None:
            tone = _added(target, models)._replace(number=next(numbers), is_added=True)
        else:
            tone = old[target.number]._replace(onset=target.onset, end=target.end)
        tones.append(tone._replace(pitch=target.pitch, word=word, changed=target.changed))

    edges = []
    for target, tone in zip(targets, housed(tones, layout), strict=True):
        written = tone if target.number is None else old[target.number]
        swings = [_swing(max(tone.home, time), layout) for time in (tone.onset, tone.end)]
        edges.append(Edge(tone.onset, swings[0], written.onset if target.keeps_onset else None))
        edges.append(Edge(tone.end, swings[1], written.end if target.keeps_end else None))
    times = written_times(edges, layout.bars)
    return [
        tone._replace(onset=onset, end=end)
        for tone, onset, end in zip(tones, times[::2], times[1::2], strict=True)
    ]


def reunited(goal: Sequence[Tone], written: Sequence[Tone]) -> list[Tone]:
    """A note put in where a written one was taken out, with its pitch or word, is that one."""
    wanted = {tone.number for tone in goal}
    gone = {tone.onset: tone for tone in written if tone.number not in wanted}
    found = []
    for tone in goal:
        old = gone.get(tone.onset) if tone.laid is None else None
        if old and (old.pitch == tone.pitch or (old.word and old.token == tone.token)):
            word = old.word if old.token == tone.token else tone.word
            tone = old._replace(end=tone.end, pitch=tone.pitch, word=word, changed=True)
        found.append(tone)
    return found


def changes_to(
    goal: Sequence[Tone], written: Sequence[Tone], layout: Layout, voice: str
) -> list[Change]:
    """Each of the layout's notes with what it is to become, and the notes that it lacks.

    `written` are the layout's notes under the goal's numbers.
    """
    tones = zip(written, layout.tones.get(voice, ()), strict=True)
    laid = {numbered.number: tone for numbered, tone in tones}
    placed = [
        tone._replace(home=old.home, laid=old.laid, changed=tone.onset != old.onset)
        if (old := laid.get(tone.number))
        else tone
        for tone in goal
    ]
    changes = []
    for tone in housed(placed, layout):
        # An exception stays in its section, so a note that leaves is removed and added again.
        stays = tone.number in laid and laid[tone.number].home == tone.home
        changes.append(Change(laid.pop(tone.number) if stays else None, tone))
    changes += [Change(tone, None) for tone in laid.values()]
    return sorted(changes, key=lambda change: change.tone.onset)


def _added(target: Target, models: Sequence[Tone]) -> Tone:
    """In the manner of the nearest note."""
    tone = Tone(target.onset, target.end, target.pitch, NO_OPTIONS, None, target.onset, None)
    after = bisect_right(models, target.onset, key=lambda model: model.onset)
    if near := models[max(after - 1, 0) : after + 1]:
        model = min(near, key=lambda model: max(model.onset - tone.end, tone.onset - model.end))
        kind = SoundKind.DEGREE if model.kind is SoundKind.DEGREE else SoundKind.PITCH
        return tone._replace(kind=kind, attached=model.attached)
    return tone


def _swing(time: Fraction, layout: Layout) -> Fraction:
    return layout.playing_at(time).section.reading.swing


def housed(tones: Sequence[Tone], layout: Layout) -> list[Tone]:
    """Each in the section where it starts, unless it is part of a pickup into the next."""
    playings = layout.playings
    numbers = [layout.playing_number_at(tone.onset) for tone in tones]
    homes = [playings[max(number, 0)].start for number in numbers]
    # Backwards, since all that lies between a pickup and its downbeat belongs to it.
    is_open = False
    for at in reversed(range(len(tones))):
        tone, number = tones[at], numbers[at]
        if not 0 <= number < len(playings) - 1:
            continue
        following = playings[number + 1]
        is_open = is_open or at + 1 == len(tones) or numbers[at + 1] != number
        if tone.laid:
            is_near = not tone.changed or tone.onset >= following.bar_line(-1)
            is_open = is_open and tone.home == following.start and is_near
            homes[at] = following.start if is_open else homes[at]
        elif is_open and at + 1 < len(tones) and tone.onset >= following.bar_line(-1):
            leads_on = homes[at + 1] == following.start and tones[at + 1].onset == tone.end
            if leads_on and not (at and tones[at - 1].end == tone.onset):
                homes[at] = following.start
    for at in range(1, len(homes)):
        homes[at] = max(homes[at - 1 : at + 1])
    return [
        tone if tone.home is home else tone._replace(home=home)
        for tone, home in zip(tones, homes, strict=True)
    ]

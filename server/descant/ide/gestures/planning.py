"""Says what a gesture does to each note: to those selected, their copies and their followers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from descant.ide.gestures import kinds
from descant.ide.gestures.soundings import Sounding, Soundings
from descant.ide.gestures.typed_lyrics import syllables_on_notes, syllables_typed
from descant.language.parse.plain_text import name_key
from descant.notate.typed import TypedSyllable
from descant.pull.layout import WorkingNote
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.wording import count, quoted


class Alteration(NamedTuple):
    """What is done to a note, in terms that hold for any of its soundings."""

    onset_by: Fraction = ZERO
    end_by: Fraction = ZERO
    semitones: int = 0
    # The beats after its onset at which it is split.
    cut_after: Fraction | None = None
    is_deleted: bool = False
    # It takes the place of the notes that it covers.
    joins: bool = False
    syllable: TypedSyllable | None = None
    # It is made to the note that this one follows.
    is_followed: bool = False


class Addition(NamedTuple):
    voice: str
    onset: Fraction
    end: Fraction
    pitch: int
    syllable: TypedSyllable | None
    # The voice follows the one that it is drawn in, so that `pitch` is that one's.
    follows: bool = False


@dataclass
class Plan:
    """All that a gesture does, before any neighbour is trimmed."""

    # By voice and number.
    altered: dict[tuple[str, int], Alteration] = field(default_factory=dict)
    # The one that was drawn comes first.
    added: list[Addition] = field(default_factory=list)
    # The notes that the user has in hand.
    chosen: set[tuple[str, int]] = field(default_factory=set)
    # Those that an exception has changed already, so that the lines are left as they are.
    excepted: set[tuple[str, int]] = field(default_factory=set)
    # Each voice and beat at which the same text sounds besides.
    elsewhere: list[tuple[str, Fraction]] = field(default_factory=list)


def plan_for(
    song: Soundings, gesture: kinds.Gesture, chosen: Sequence[Sounding], everywhere: bool
) -> Plan:
    """Raises DescantError for a gesture that can't be made in any text."""
    if isinstance(gesture, kinds.Add):
        return _addition(song, gesture, everywhere)
    plan = Plan()
    is_lyric = isinstance(gesture, kinds.Lyric)
    direct = [
        pair
        for soundings in grouped(chosen, lambda each: each.voice).values()
        for pair in _alterations(song, gesture, sorted(soundings, key=lambda at: at.note.onset))
    ]
    if not direct and isinstance(gesture, kinds.Split):
        raise DescantError("a note can only be split between its start and its end")
    plan.chosen = {sounding.key for sounding, _ in direct}
    plan.altered = {sounding.key: alteration for sounding, alteration in direct}
    in_lines = []
    for sounding, alteration in direct:
        note, written = sounding.note, song.as_written(sounding)
        if alteration == Alteration():
            continue
        if not written or (note.sings != written.sings if is_lyric else note[:3] != written[:3]):
            plan.excepted.add(sounding.key)
            for follower in song.followers_as_sung(sounding, is_lyric):
                plan.altered.setdefault(follower.key, alteration._replace(is_followed=True))
                plan.excepted.add(follower.key)
            continue
        own = Sounding(sounding.voice, written)
        in_lines.append((own, alteration))
        for other in song.of_syllable(own) if is_lyric else song.of_note(own):
            if other.key in plan.chosen:
                continue
            if song.is_heard(other):
                plan.elsewhere.append((other.voice, other.note.onset))
            if everywhere or not song.is_heard(other):
                shared = _for_sounding(alteration, written, other.note)
                in_lines.append((other, plan.altered.setdefault(other.key, shared)))
    for sounding, alteration in in_lines:
        for follower in song.followers(sounding, is_lyric):
            shared = _for_sounding(alteration, sounding.note, follower.note)
            plan.altered.setdefault(follower.key, shared._replace(is_followed=True))
    return plan


def _for_sounding(alteration: Alteration, model: WorkingNote, note: WorkingNote) -> Alteration:
    """A note's alteration for another sounding of it, which may be a piece that `&` cuts off."""
    whole = note.laid and note.laid.cut_from
    if not (note.laid and whole) or (model.laid and model.laid.cut_from):
        return alteration

    def moved(edge: Fraction) -> Fraction:
        share = (edge - whole.onset) / (whole.end - whole.onset)
        return alteration.onset_by + share * (alteration.end_by - alteration.onset_by)

    return alteration._replace(
        onset_by=moved(note.laid.onset), end_by=moved(note.laid.end), cut_after=None
    )


def _alterations(
    song: Soundings, gesture: kinds.Gesture, chosen: Sequence[Sounding]
) -> list[tuple[Sounding, Alteration]]:
    """What is done to the selected notes of one voice, which are in order."""
    match gesture:
        case kinds.Move(_, beats, semitones):
            return [(each, Alteration(beats, beats, semitones)) for each in chosen]
        case kinds.Resize(_, edge, beats):
            return list(zip(chosen, _resized(chosen, edge, beats), strict=True))
        case kinds.Split(_, at):
            cuts = [(each, at or (each.note.onset + each.note.end) / 2) for each in chosen]
            return [
                (each, Alteration(cut_after=cut - each.note.onset))
                for each, cut in cuts
                if each.note.onset < cut < each.note.end and at != 0
            ]
        case kinds.Join():
            return _joined(song, chosen)
        case kinds.Lyric(_, text):
            return [
                (each, Alteration(syllable=None if new.sings == each.note.sings else new))
                for each, new in syllables_on_notes(song, chosen, text)
            ]
    return [(each, Alteration(is_deleted=True)) for each in chosen]


def _resized(chosen: Sequence[Sounding], edge: str, beats: Fraction) -> list[Alteration]:
    """Move an edge of each note, but no further than to the next that is selected."""
    notes = [each.note for each in chosen]
    shortening = beats if edge == "start" else -beats
    if any(note.end - note.onset <= shortening for note in notes):
        raise DescantError("a note would have no length left. To take it out, delete it")
    gaps = [after.onset - note.end for note, after in pairwise(notes)]
    if edge == "end":
        return [Alteration(end_by=min(beats, gap)) for gap in (*gaps, beats)]
    return [Alteration(onset_by=max(beats, -gap)) for gap in (-beats, *gaps)]


def _joined(song: Soundings, chosen: Sequence[Sounding]) -> list[tuple[Sounding, Alteration]]:
    """Join each row of selected notes, or else each selected note to the one after it."""
    notes = song.sung[chosen[0].voice]
    places = {note.number: at for at, note in enumerate(notes)}
    rows: list[tuple[Sounding, list[int]]] = []
    for each in chosen:
        place = places[each.note.number]
        if rows and rows[-1][1][-1] + 1 == place:
            rows[-1][1].append(place)
        else:
            rows.append((each, [place]))
    if len(rows) == len(chosen):
        rows = [(each, [row[0], row[0] + 1]) for each, row in rows if row[0] + 1 < len(notes)]
    if not rows:
        raise DescantError("no note comes after this one, so there is nothing to join it to")
    return [
        (each, Alteration(end_by=notes[row[-1]].end - each.note.end, joins=len(row) > 1))
        for each, row in rows
    ]


def _addition(song: Soundings, gesture: kinds.Add, everywhere: bool) -> Plan:
    voice, plan = name_key(gesture.voice), Plan()
    syllables = syllables_typed(gesture.lyric)
    if len(syllables) > 1:
        raise DescantError(
            f"{quoted(gesture.lyric)} has {count(len(syllables), 'syllable')}, and a note takes one"
        )
    shifts = song.shifts_of_place(voice, gesture.onset)
    plan.elsewhere = [(voice, gesture.onset + shift) for shift in shifts]
    for shift in [ZERO, *(shifts if everywhere else ())]:
        onset = gesture.onset + shift
        here, there = (song.layout.playing_at(at).section for at in (gesture.onset, onset))
        pitch = gesture.pitch + there.transposition - here.transposition
        new = Addition(voice, onset, onset + gesture.length, pitch, next(iter(syllables), None))
        plan.added.append(new)
        followers = dict.fromkeys(song.voices_following(voice, onset))
        plan.added += [new._replace(voice=each, follows=True) for each in followers]
    return plan

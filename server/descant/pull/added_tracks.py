"""Writes another file's tracks into a song as new voices, and leaves the rest of its text alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.edit.lines import free_name
from descant.edit.voices import declare_voices
from descant.language.analysis import Analysis, analyse
from descant.language.outline import value_of
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.notate.header import voice_row
from descant.notate.note_marks import with_ornaments
from descant.notate.shared_time import Ground, laid_over, moved, notes_of
from descant.notate.voice_names import own_name, voice_names
from descant.notate.voices import TextNote, TextVoice, voices_of, wanted_language
from descant.pull.added_lines import laid_out
from descant.pull.layout import NoteLayout
from descant.pull.rewriting import rewritten
from descant.pull.voices_and_bars import count_in
from descant.pull.wanted import TOLERANCE, NoteChange, WantedNote, refusal
from descant.score.breath_timing import without_breaths
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS, Note, Score, Voice
from descant.score.swing import STRAIGHT, beat_around, swung
from descant.score.time import ZERO, Bars, Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import bar_list, count, listed, quoted

# In beats. An edge so near where swing would put it is swung already.
_NEAR_THE_SWING = Fraction(1, 20)


class AddedTracks(NamedTuple):
    text: str
    # The names of the new voices.
    voices: Sequence[str]
    remarks: Sequence[str]


def with_tracks(
    analysis: Analysis, music: ImportedMusic, *, exact: bool = False, mends_gaps: bool = True
) -> AddedTracks:
    """A song, which has no errors, with each track that it lacks as a voice.

    The new text is read back first. DescantError is raised unless its old voices are as they
    were, and its new ones are the tracks.
    """
    if not analysis.score.sections:
        raise DescantError("the song has no bar to add to; import the file as a song of its own")
    parts, shift, on_overlay = laid_over(music, _ground_of(analysis.score))
    remarks, before = list(on_overlay), analysis
    lead_in = ZERO
    if shift and shift < 0:
        lead_in = analysis.bars.length(0)
        parts = [moved(part, lambda beat: beat + lead_in) for part in parts]
        analysis = _with_bar_for_a_pickup(analysis)
    score = analysis.score
    voices = []
    for part in filter(lambda part: part.notes, parts):
        on_part: list[str] = []
        for plain in voices_of([part], analysis.bars, exact, mends_gaps, on_part):
            voice = with_ornaments(plain, analysis.bars, score.stated_tempos, on_part)
            voice, wanted = _wanted(analysis, voice, on_part)
            if twin := next((old for old in score.voices if _sings(old, wanted)), None):
                on_part = [f"{quoted(part.track)} is in the song already, as {quoted(twin.name)}."]
            elif wanted:
                voices.append((voice, wanted))
        remarks += on_part
    if not voices:
        return AddedTracks(before.index.text, [], remarks)
    if len(score.voices) + len(voices) > limits.MAX_VOICES:
        raise DescantError(f"the song would have more than {limits.MAX_VOICES} voices, the limit")

    named = list(_with_free_names([voice for voice, _ in voices], score))
    bodies = {voice.name: voice_row(voice, remarks).body for voice in named}
    declared = analyse(apply_edits(analysis.index.text, declare_voices(analysis, bodies)))
    changes = {
        voice.name: [NoteChange(None, note) for note in wanted]
        for voice, (_, wanted) in zip(named, voices, strict=True)
    }
    proof = laid_out(analyse(rewritten(declared, changes)), named)
    after = proof.score
    _prove_lines_kept(declared, proof)
    _prove_unchanged(before.score, after, lead_in)
    remarks += _on_what_is_left_out(music, [voice.part for voice in named], score)
    if (more := after.bar_count() - score.bar_count()) > 0:
        remarks.append(f"It goes on after the song's end, which gets {count(more, 'more bar')}.")
    return AddedTracks(proof.index.text, list(bodies), list(dict.fromkeys(remarks)))


def _tracks_of(score: Score) -> list[ImportedTrack]:
    return [
        ImportedTrack(
            voice.name, [PlayedNote(n.onset, n.end, n.pitch, n.lyric) for n in voice.notes]
        )
        for voice in score.voices
    ]


def _ground_of(score: Score) -> Ground:
    tracks = _tracks_of(score)
    played = score.tempos if score.fermatas else ()
    adds_a_bar = score.sections[0].start > 0
    return Ground("the song", tracks, score.stated_tempos, score.meters, played, adds_a_bar)


def _with_bar_for_a_pickup(analysis: Analysis) -> Analysis:
    """The song after an empty bar. Raises DescantError if that would do more than move it."""
    old, length = analysis.score, analysis.bars.length(0)
    later = analyse(apply_edits(analysis.index.text, count_in(NoteLayout(analysis, length))))
    new = later.score
    tempos = [each._replace(beat=each.beat and each.beat + length) for each in old.tempos]
    meters = [(bar and bar + 1, meter) for bar, meter in old.meters]
    if old.audio or not later.ok or (list(new.tempos), list(new.meters)) != (tempos, meters):
        raise DescantError(
            "its first bar is a pickup, and the song has no bar for one. "
            "Start the song with a section of one empty bar"
        )
    return later


def _with_free_names(voices: Sequence[TextVoice], score: Score) -> Iterator[TextVoice]:
    """The voices under names, and with tracks, that nothing in the song has."""
    names = {name_key(voice.name) for voice in score.voices}
    tracks = {name_key(voice.track) for voice in score.voices}
    old = [(track, track.notes) for track in _tracks_of(score)]
    new = [(voice.part, [note.played for note in voice.notes]) for voice in voices]
    for voice, by_role in zip(voices, voice_names([*old, *new])[len(old) :], strict=True):
        stem = own_name(voice.part.track, voice.part.singer) or by_role
        name = free_name(stem, names, "-" if stem[-1].isdigit() else "")
        track = name if voice.part.track == stem else voice.part.track
        track = free_name(track, tracks, " ")
        names.add(name_key(name))
        tracks.add(name_key(track))
        yield voice._replace(name=name, part=voice.part._replace(track=track))


def _wanted(
    analysis: Analysis, voice: TextVoice, remarks: list[str]
) -> tuple[TextVoice, list[WantedNote]]:
    """A voice as it is written, and its notes as they are to be sung, in each section's swing."""
    score, bars = analysis.score, analysis.bars
    languages = {
        playing.start: value_of(section.settings, "language", None)
        for section in analysis.played_sections
        for playing in section.playings
    }
    written, wanted, newly_swung = [], [], []
    for number, found in groupby(voice.notes, lambda note: score.section_number_at(note.onset)):
        section, notes = score.sections[number], list(found)
        edges = [edge for note in notes for edge in (note.onset, note.end)]
        if section.swing != STRAIGHT and _is_straight(notes, section.swing, analysis):
            edges = swung(edges, section.swing, bars)
            newly_swung += [
                note for note, at in zip(notes, edges[::2], strict=True) if at != note.onset
            ]
        elif section.swing != STRAIGHT:
            notes, edges = _straightened(notes, section.swing, bars)
        written += notes
        for note, onset, end in zip(notes, edges[::2], edges[1::2], strict=True):
            played, options = note.played, note.sung_options.without(["fermata", "fermata_beats"])
            language = wanted_language(played, voice.part) or voice.language
            is_overruled = languages.get(section.start) not in (None, language)
            if is_overruled and played.lyric not in (HOLD_VOWEL, NEXT_SYLLABLE):
                options = options._replace(language=language)
            is_exact = section.swing == STRAIGHT
            wanted.append(
                WantedNote(onset, end, note.pitch, played.lyric, options, played.syllable, is_exact)
            )
    if newly_swung:
        where = bar_list(bars.at(note.onset) + 1 for note in newly_swung)
        remarks.append(f"{quoted(voice.part.track)} takes the song's swing, in {where}.")
    return voice._replace(notes=written), _with_pickups(wanted, score)


def _straightened(
    notes: Sequence[TextNote], swing: Fraction, bars: Bars
) -> tuple[list[TextNote], list[Fraction]]:
    """Swung notes with their pairs of eighths written straight, and the edges that are sung."""
    rounded = [edge for note in notes for edge in (note.onset, note.end)]
    played = [edge for note in notes for edge in (note.played.onset, note.played.end)]
    beats = [beat_around(edge, bars) for edge in rounded]
    uneven = {
        beat
        for beat, edge, at in zip(beats, rounded, played, strict=True)
        if beat is not None and edge != beat and abs(at - beat - swing) >= _NEAR_THE_SWING
    }

    def edges_at(share: Fraction) -> list[Fraction]:
        return [
            edge if beat is None or beat in uneven or edge == beat else beat + share
            for beat, edge in zip(beats, rounded, strict=True)
        ]

    straight = edges_at(STRAIGHT)
    times = list(zip(straight[::2], straight[1::2], strict=True))
    if any(onset >= end for onset, end in times):
        return list(notes), rounded
    moved = zip(notes, times, strict=True)
    return [note._replace(onset=onset, end=end) for note, (onset, end) in moved], edges_at(swing)


def _with_pickups(notes: Sequence[WantedNote], score: Score) -> list[WantedNote]:
    """Mark the words that start within a pickup of the song, so that copies bring them along."""
    pickups: dict[Fraction, Fraction] = {}
    for old in (note for voice in score.voices for note in voice.notes if note.until_downbeat):
        pickups[old.beat_in_section] = min(old.onset, pickups.get(old.beat_in_section, old.onset))
    marked, start = [], ZERO
    for note in notes:
        start = start if note.lyric in (HOLD_VOWEL, NEXT_SYLLABLE) else note.onset
        section = score.sections[score.section_number_at(note.onset)]
        downbeat = section.start if note.onset < section.start else section.end
        marked.append(note._replace(leads_in=pickups.get(downbeat, downbeat) <= start < downbeat))
    return marked


def _is_straight(notes: Sequence[TextNote], swing: Fraction, analysis: Analysis) -> bool:
    """Whether notes start half way through a beat more often than where swing puts that."""
    places = Counter(analysis.bars.place(note.played.onset) % 1 for note in notes)
    straight = sum(n for at, n in places.items() if abs(at - STRAIGHT) < abs(swing - STRAIGHT) / 2)
    return straight >= sum(n for at, n in places.items() if abs(at - swing) < _NEAR_THE_SWING)


def _sings(voice: Voice, wanted: Sequence[WantedNote]) -> bool:
    """Whether a voice has these notes, and their words if they have any."""
    has_words = any(note.lyric != NO_WORDS for note in wanted)

    def are_alike(notes: Sequence[Note]) -> bool:
        return len(notes) == len(wanted) and all(
            note.pitch == other.pitch
            and (note.lyric == other.lyric or not has_words)
            and max(abs(note.onset - other.onset), abs(note.end - other.end)) <= TOLERANCE
            for note, other in zip(notes, wanted, strict=True)
        )

    return bool(wanted) and (are_alike(voice.notes) or are_alike(without_breaths(voice.notes)))


def _prove_lines_kept(old: Analysis, new: Analysis) -> None:
    """Raise DescantError unless each line is still there as it was typed. A `bars:` may grow."""
    lines = (line.typed for line in new.lines)
    for line in old.lines:
        setting = line.statement if isinstance(line.statement, syntax.Setting) else None
        if not (setting and setting.name.text.lower() == "bars") and line.typed not in lines:
            raise DescantError(f"its tracks can't be added without changing {quoted(line.typed)}")


def _prove_unchanged(old: Score, new: Score, lead_in: Fraction) -> None:
    """Raise DescantError unless each old note is exactly as it was, after any added bar."""
    for voice, now in zip(old.voices, new.voices, strict=False):
        was = [(n.onset + lead_in, n.duration, n.pitch, n.lyric, n.options) for n in voice.notes]
        has = [(n.onset, n.duration, n.pitch, n.lyric, n.options) for n in now.notes]
        if was != has:
            beat = min(onset for onset, *_ in set(was) ^ set(has))
            raise refusal(new, None, beat, f"{quoted(voice.name)} would change")


def _on_what_is_left_out(
    music: ImportedMusic, parts: Sequence[ImportedTrack], score: Score
) -> list[str]:
    held = [(note.onset, note.end) for note in notes_of(parts) if note.options.fermata]
    kinds = {
        "chords": music.chords,
        "dynamics": any(part.dynamics for part in parts),
        "fermatas": any(
            not any(
                start < end_held and start_held < end for start_held, end_held in score.fermatas
            )
            for start, end in held
        ),
        "swing": music.swing and all(each.swing == STRAIGHT for each in score.sections),
        "recordings": music.audio,
    }
    left = [kind for kind, is_there in kinds.items() if is_there]
    return (
        [f"Only its notes and words are added, and not its {listed(left, 'or')}."] if left else []
    )

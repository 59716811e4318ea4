"""Reads a MIDI or karaoke file, by the steps that this package lists."""

from collections.abc import Sequence

from descant.formats.importing.assembly import SequencedTrack, assemble, check_size
from descant.formats.importing.input_file import ImportReport, InputFile, numbered
from descant.formats.importing.source_words import running_words
from descant.formats.importing.text_pieces import decoded, lyric_codec, name_text
from descant.formats.midi import game_charts
from descant.formats.midi.choir import voices_on
from descant.formats.midi.events import MidiEvents, read_events
from descant.formats.midi.lanes import (
    Lane,
    fit,
    lanes_of,
    legato,
    moves_with,
    named_voices,
    top_line,
)
from descant.formats.midi.lyric_events import (
    is_karaoke,
    karaoke_title,
    lyric_events,
    one_verse,
    without_labels,
)
from descant.formats.midi.pairing import share_near
from descant.formats.midi.singers import CONVINCING, LaneWords, singers_of
from descant.formats.midi.syllables import TimedSyllable, syllables_of, times_of
from descant.formats.midi.underlay import underlay
from descant.formats.vocaloid import is_vsq, read_vsq
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.remarks import OnWords
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted


def read(file: InputFile) -> ImportedMusic:
    """Read a MIDI or karaoke file, or hand a VOCALOID 1 or 2 sequence on to its own reader."""
    report = file.report
    midi = read_events(file.data, report)
    if is_vsq(midi):
        return read_vsq(midi, file)
    codec, sources = _sources(midi, file)
    lanes = lanes_of([game_charts.without_markers(track) for track in midi.tracks], codec)
    if not lanes:
        raise DescantError("the file has no notes to sing")
    if max(len(lanes), len(sources)) > limits.MAX_VOICES:
        raise DescantError(f"the file has more than {limits.MAX_VOICES} tracks, the limit")
    check_size(sum(len(lane.notes) for lane in lanes) + sum(map(len, sources.values())))

    names = [lane.name for lane in lanes]
    words = singers_of(lanes, sources, file.chosen_tracks(names), report)
    report.offer_tracks(names, [len(lane.notes) for lane in lanes], words)
    if others := [at for at in range(len(lanes)) if at not in words]:
        why = ""
        if not file.tracks:
            why = ", which the lyrics fit" if sources else ", as a guess"
        report.say(
            f"Taken as sung: {numbered(names, sorted(words))}{why}. "
            f"Left out, unless --track names them: {numbered(names, others)}."
        )
        if sources and not file.tracks:
            # Notes on a track of words, if they are not sung, are only there to time them.
            wordless = [at for at in others if lanes[at].track not in sources]
            _point_out_other_voices(lanes, sorted(words), wordless, report)
    owners = {id(own.syllables): lanes[at] for at, own in words.items() if not own.are_borrowed}
    sung = [
        each
        for at, own in sorted(words.items())
        for each in _voices(lanes[at], lanes, own, owners.get(id(own.syllables)), report)
    ]
    markers = [(beat, name_text(text, codec)) for beat, text in midi.markers]
    title = name_text(karaoke_title(midi.tracks), codec)
    return assemble(file._replace(tracks=()), sung, midi.timing._replace(markers=markers), title)


def _point_out_other_voices(
    lanes: Sequence[Lane], sung: list[int], others: list[int], report: ImportReport
) -> None:
    """Report the lanes that may be sung too, though they are likelier to be instruments."""
    voices = [at for at in named_voices(lanes) if at in others] or [
        at for at in others if moves_with(lanes[at], lanes[sung[0]])
    ]
    if voices:
        names = numbered([lane.name for lane in lanes], voices)
        options = " ".join(f"--track {at + 1}" for at in sorted(sung + voices))
        report.say(
            f"{names} may be sung too, with no lyrics in the file. To lend them the words, import "
            f"with `{options}`."
        )


def _sources(midi: MidiEvents, file: InputFile) -> tuple[str, dict[int, list[TimedSyllable]]]:
    """Return the lyrics' codec, and the syllables of each track that has some."""
    karaoke, report = is_karaoke(midi.tracks), file.report
    events = [lyric_events(track, karaoke) for track in midi.tracks]
    pieces = [text for own in events for _, text in own]
    is_tagged = any(text.upper().startswith(b"{@JP}") or b":JP" in text for text in pieces)
    codec = lyric_codec(file, pieces, "cp932" if is_tagged else None)
    sources = {}
    for index, (track, own) in enumerate(zip(midi.tracks, events, strict=True)):
        texts = decoded([text for _, text in own], codec)
        timed = [(beat, text) for (beat, _), text in zip(own, texts, strict=True)]
        if game_charts.is_chart(track):
            if not file.tracks and game_charts.is_second_lead(track, midi.tracks):
                continue
            timed = game_charts.as_karaoke(track, timed, report)
        timed = one_verse(without_labels(timed, report), report)
        if syllables := syllables_of(timed, report):
            sources[index] = syllables
            report.source.append(running_words(timed))
    return codec, sources


def _voices(
    lane: Lane, lanes: Sequence[Lane], words: LaneWords, owner: Lane | None, report: ImportReport
) -> list[SequencedTrack]:
    """Make a track of each voice on a lane. `owner` is the lane whose words these are."""
    syllables, name = words.syllables, quoted(lane.name)
    _, share, lag = fit(lane, times_of(syllables))
    if lag and (not words.are_borrowed or share >= CONVINCING):
        how = f"{abs(lag):.2f} beats {'before' if lag > 0 else 'after'}"
        moved = f"The lyrics come {how} the notes of {name}, and are moved onto them."
        report.say(OnWords(moved, lane.name))
        shift = Fraction(round(lag * 48), 48)
        syllables = [each._replace(beat=each.beat + shift) for each in syllables]
    if syllables and words.are_borrowed:
        report.of_track(
            lane.name,
            OnWords("has no lyrics in the file, and takes another track's."),
            "have no lyrics in the file, and take another track's.",
        )
    elif syllables and share < CONVINCING:
        report.say(
            f"Only {share:.0%} of the syllables fall on a note of {name}, so check the words. "
            "The file may have no track with the tune."
        )
    top, *lower = voices_on(lane, lanes, bool(syllables), report)
    if lower:
        parted = f"{len(lower) + 1} voices, which are parted by their pitch."
        report.of_track(lane.name, f"holds {parted}", f"each hold {parted}")
    borrows = lower or words.are_borrowed
    lender = _worded_line(owner, lanes, times_of(syllables)) if owner and borrows else []
    return [
        _sung(top, LaneWords(syllables, words.are_borrowed), lender, report),
        *(_sung(each, LaneWords(syllables, are_borrowed=True), lender, report) for each in lower),
    ]


def _worded_line(lane: Lane, lanes: Sequence[Lane], times: Sequence[float]) -> list[PlayedNote]:
    """Return a lane's top voice, less its wordless unisons, which may be a lower voice's alone."""
    unheard = ImportReport()
    top, *lower = voices_on(lane, lanes, True, unheard)
    shared = {(note.onset, note.pitch) for each in lower for note in each.notes}
    return [
        note
        for note in top_line(top.notes, times, top.name, unheard)
        if (note.onset, note.pitch) not in shared or share_near([float(note.onset)], times)
    ]


def _sung(
    lane: Lane, words: LaneWords, lender: Sequence[PlayedNote], report: ImportReport
) -> SequencedTrack:
    """Make one line of a lane's notes, with its words on them."""
    line = top_line(lane.notes, times_of(words.syllables), lane.name, report)
    line = underlay(
        line, words.syllables, lane.name, report, are_borrowed=words.are_borrowed, lender=lender
    )
    return SequencedTrack(lane.name, legato(line, lane.name, report), is_played=True, source=())

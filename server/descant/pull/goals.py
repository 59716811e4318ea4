"""How each wanted note is to be written: its times, its syllable, its manner and its section."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, pairwise

from descant.language.outline import value_of
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import SoundKind, SyllableKind
from descant.notate.typed import TypedSyllable, sung_by
from descant.notate.words import words_of
from descant.pull.except_lines import WrittenAndSung
from descant.pull.layout import NoteLayout, WorkingNote, WorkingNotes
from descant.pull.snapping import NoteEdge, written_times
from descant.pull.wanted import TargetNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import NO_OPTIONS
from descant.source.grouping import grouped


def goal_of(
    layout: NoteLayout, voice: str, old: WorkingNotes, targets: Sequence[TargetNote], language: str
) -> list[WorkingNote]:
    """Decide how a voice's targets are to be written: their times, syllables and manner.

    `old` are its notes as they are sung now. An added note still has to be `housed`.
    """
    if len(old) == len(targets) and not any(target.changed for target in targets):
        return list(old)
    models = old or next(filter(None, layout.notes.values()), [])[:1]
    numbers = count(len(layout.notes.get(voice, ())) + len(old))
    options = [note.options for note in old]
    has_slurs = any(note.slurred for notes in layout.notes.values() for note in notes)

    def language_at(target: TargetNote) -> str:
        home = target.onset if target.number is None else old[target.number].home
        return str(value_of(layout.playing_at(home).section.settings, "language", language))

    notes = []
    for target, syllable in zip(targets, syllables_for(targets, old, language_at), strict=True):
        if target.number is None:
            note = _added(target, models)._replace(number=next(numbers), is_added=True)
            note = note._replace(slurred=has_slurs and target.lyric == HOLD_VOWEL)
            leads_in = bool(target.added and target.added.leads_in)
            note = note._replace(fermata_from=target.fermata_from, leads_in=leads_in)
        else:
            note = old[target.number]._replace(onset=target.onset, end=target.end)
        note = note._replace(pitch=target.pitch, options=target.options_among(options))
        notes.append(note._replace(syllable=syllable, changed=target.changed))

    placed = housed(notes, layout)
    snapped = _snapped(layout, placed, targets, old)
    # A new note may have come to lead into a pickup, and is then swung with that.
    moved = housed(snapped, layout)
    if any(one.home != other.home for one, other in zip(placed, moved, strict=True)):
        placed = [one._replace(home=other.home) for one, other in zip(placed, moved, strict=True)]
        snapped = _snapped(layout, placed, targets, old)
    return [
        note._replace(onset=times.onset, end=times.end)
        for note, times in zip(notes, snapped, strict=True)
    ]


def _snapped(
    layout: NoteLayout, notes: WorkingNotes, targets: Sequence[TargetNote], old: WorkingNotes
) -> list[WorkingNote]:
    """The targets' notes, each in its home, with the times that are to be written."""
    edges = []
    for target, note in zip(targets, notes, strict=True):
        written = note if target.number is None else old[target.number]
        for time, kept in (
            (note.onset, written.onset if target.keeps_onset else None),
            (note.end, written.end if target.keeps_end else None),
        ):
            playing = layout.playing_at(max(note.home, time))
            edges.append(NoteEdge(time, playing.section.reading.swing, kept, playing.start))
    times = written_times(edges, layout.analysis.bars)
    return [
        note._replace(onset=onset, end=end)
        for note, onset, end in zip(notes, times[::2], times[1::2], strict=True)
    ]


def reunited(goal: WorkingNotes, written: WorkingNotes) -> list[WorkingNote]:
    """Match each note put in where a written one was taken out, if it has its pitch or word."""
    wanted = {note.number for note in goal}
    gone = {note.onset: note for note in written if note.number not in wanted}
    found = []
    for note in goal:
        old = gone.get(note.onset) if note.laid is None else None
        if old and (old.pitch == note.pitch or (old.syllable and old.sings == note.sings)):
            syllable = old.syllable if old.sings == note.sings else note.syllable
            note = old._replace(end=note.end, pitch=note.pitch, syllable=syllable, changed=True)
        found.append(note)
    return found


def changes_to(
    goal: WorkingNotes, written: WorkingNotes, layout: NoteLayout, voice: str
) -> list[WrittenAndSung]:
    """Each of the layout's notes with what it is to become, and the notes that it lacks.

    `written` are the layout's notes under the goal's numbers.
    """
    notes = zip(written, layout.notes.get(voice, ()), strict=True)
    laid = {numbered.number: note for numbered, note in notes}
    placed = [
        note._replace(home=old.home, laid=old.laid, changed=note.onset != old.onset)
        if (old := laid.get(note.number))
        else note
        for note in goal
    ]
    changes = []
    for note in housed(placed, layout):
        # An exception stays in its section, so a note that leaves is removed and added again.
        stays = note.number in laid and laid[note.number].home == note.home
        changes.append(WrittenAndSung(laid.pop(note.number) if stays else None, note))
    changes += [WrittenAndSung(note, None) for note in laid.values()]
    return sorted(changes, key=lambda change: change.note.onset)


def _added(target: TargetNote, models: WorkingNotes) -> WorkingNote:
    """A new note, in the manner of the nearest of some models."""
    note = WorkingNote(target.onset, target.end, target.pitch, NO_OPTIONS, None, target.onset, None)
    after = bisect_right(models, target.onset, key=lambda model: model.onset)
    if near := models[max(after - 1, 0) : after + 1]:
        model = min(near, key=lambda model: max(model.onset - note.end, note.onset - model.end))
        kind = SoundKind.DEGREE if model.kind is SoundKind.DEGREE else SoundKind.PITCH
        return note._replace(kind=kind, attached=model.attached or target.lyric == BREATH)
    return note


def housed(notes: WorkingNotes, layout: NoteLayout) -> list[WorkingNote]:
    """Give each note its home: the section where it starts, or the next if it is in a pickup."""
    playings = layout.playings
    numbers = layout.playing_numbers_at(note.onset for note in notes)
    homes = [playings[max(number, 0)].start for number in numbers]
    # Backwards, since all that lies between a pickup and its downbeat belongs to it.
    is_open = False
    for at in reversed(range(len(notes))):
        note, number = notes[at], numbers[at]
        if not 0 <= number < len(playings) - 1:
            continue
        following = playings[number + 1]
        is_open = is_open or at + 1 == len(notes) or numbers[at + 1] != number
        if note.laid:
            is_near = not note.changed or note.onset >= following.bar_line(-1)
            is_open = is_open and note.home == following.start and is_near
            homes[at] = following.start if is_open else homes[at]
        elif is_open and note.leads_in:
            homes[at] = following.start
        elif is_open and at + 1 < len(notes) and note.onset >= following.bar_line(-1):
            leads_on = homes[at + 1] == following.start and notes[at + 1].onset == note.end
            if leads_on and not (at and notes[at - 1].end == note.onset):
                homes[at] = following.start
    return [
        note if note.home is home else note._replace(home=home)
        for note, home in zip(notes, accumulate(homes, max), strict=True)
    ]


def syllables_for(
    targets: Sequence[TargetNote], old: WorkingNotes, language_at: Callable[[TargetNote], str]
) -> list[TypedSyllable | None]:
    """The syllable that gives each target's lyric. Words that did not change keep their own."""
    heads = list(word_heads(old))
    syllabic = (at for at, note in enumerate(old) if note.sings.kind is not SyllableKind.VOWEL_ON)
    members = grouped(syllabic, heads.__getitem__)
    has_words = any(note.syllable and not note.is_slur for note in old) or any(
        each.lyric != NO_WORDS and (each.is_reworded or not each.old) for each in targets
    )

    syllables: list[TypedSyllable | None] = []
    for word in _words(targets, heads):
        sources = [None if each.number is None else old[each.number] for each in word]
        same = [each.old is not None and each.old.lyric == each.lyric for each in word]
        sung = [
            each.number if is_same else None
            for each, is_same, source in zip(word, same, sources, strict=True)
            if each.lyric != HOLD_VOWEL
            or (source and source.sings.kind is not SyllableKind.VOWEL_ON)
        ]
        # A quoted `"-"` or `"+"` is a word of its own in the text, so there may be several.
        starts = dict.fromkeys(heads[number] for number in sung if number is not None)
        is_whole = sung == [number for start in starts for number in members.get(start, ())]
        fresh = [] if is_whole and all(same) else _spelled(word, sources, language_at(word[0]))
        for place, source in enumerate(sources):
            if source and same[place] and (is_whole or not source.syllable or source.is_slur):
                syllables.append(source.syllable)
            elif has_words:
                kept = source.syllable if source else None
                phonemes = kept.phonemes if kept and _keeps_phonemes(word) else ""
                if kept is None or kept.sings != fresh[place].sings:
                    kept = fresh[place]._replace(place=kept and kept.place, phonemes=phonemes)
                elif not all(same):
                    kept = kept._replace(phonemes=phonemes)
                syllables.append(kept)
            else:
                syllables.append(None)
    return syllables


def _keeps_phonemes(word: Sequence[TargetNote]) -> bool:
    """Whether one word takes the place of another, and the project has the old one's phonemes."""
    first, *others = (each for each in word if each.lyric != HOLD_VOWEL or each is word[0])
    is_one_word = all(each.lyric == NEXT_SYLLABLE for each in others)
    is_one_word = is_one_word and first.lyric not in (HOLD_VOWEL, NEXT_SYLLABLE)
    return is_one_word and all("phonemes" in each.still_has for each in (first, *others))


def word_heads(notes: WorkingNotes) -> Iterator[int]:
    """For each note, the number of the note that starts its word."""
    head, is_open = 0, False
    for number, note in enumerate(notes):
        sings = note.sings
        if sings.kind is SyllableKind.VOWEL_ON:
            is_open = is_open or sings.joins_next
        else:
            goes_on = sings.kind is SyllableKind.WORD and (is_open or sings.joins_previous)
            if not goes_on and sings.kind is not SyllableKind.NEXT_SYLLABLE:
                head = number
            is_open = sings.kind is SyllableKind.WORD and sings.joins_next
        yield head


def _words(targets: Sequence[TargetNote], heads: Sequence[int]) -> Iterator[Sequence[TargetNote]]:
    """Divide targets into words, cutting only where neither the old nor the new ones run on."""
    last = {heads[each.number]: at for at, each in enumerate(targets) if each.number is not None}
    cuts, reach = [], -1
    for at, target in enumerate(targets):
        if not at or (at > reach and target.lyric not in (HOLD_VOWEL, NEXT_SYLLABLE)):
            cuts.append(at)
        if target.number is not None:
            reach = max(reach, last[heads[target.number]])
    return (targets[start:stop] for start, stop in pairwise([*cuts, len(targets)]))


def _spelled(
    word: Sequence[TargetNote], sources: Sequence[WorkingNote | None], language: str
) -> list[TypedSyllable]:
    """Write the syllables of one word afresh. `sources` are the notes as they were."""
    lyrics = [each.lyric for each in word]
    stated = [
        source.options.language if source else each.added and each.added.options.language
        for source, each in zip(sources, word, strict=True)
    ]
    # A `+` or `_` goes on in the language of the note before.
    for place in range(1, len(word)):
        if lyrics[place] in (HOLD_VOWEL, NEXT_SYLLABLE):
            stated[place] = stated[place] or stated[place - 1]
    gaps = [False] * len(word)
    cuts = [each.added.syllable if each.added else "" for each in word]
    texts = [each.text for each in words_of(lyrics, stated, gaps, language, cuts)]
    if any(source and source.sings.kind is SyllableKind.NEXT_SYLLABLE for source in sources):
        # The song writes `river +` here, and not `riv-er`.
        for place, lyric in enumerate(lyrics):
            if lyric == NEXT_SYLLABLE:
                texts[place] = lyric
            elif lyric != HOLD_VOWEL:
                texts[place] = words_of([lyric], [stated[place]], [False], language)[0].text

    typed: list[TypedSyllable] = []
    for text, lyric in zip(texts, lyrics, strict=True):
        after_kana = typed and (typed[-1].sings.kind is SyllableKind.MORA or typed[-1].text == "ー")
        if text == "_" and after_kana:
            text = "ー"
        elif len(morae := terminal("BARE_MORA").findall(lyric)) > 1 and "".join(morae) == lyric:
            text = "~".join(morae)
        sung = sung_by(text) or []
        typed.append(
            TypedSyllable(sung[0], text) if len(sung) == 1 else TypedSyllable.quoted(lyric)
        )
    return typed

"""Random gestures, and a check of their results that shares no code with the product's proof."""

from fractions import Fraction

from descant.ide.gestures import kinds, note_id, written_beats
from descant.score.breath_timing import without_breaths

_STEPS = [Fraction(each) for each in ("1/4", "1/2", "1/2", "1/2", "1", "1", "2", "1/3", "4")]
_TEXTS = ["moon", "riv-er", "oh my", "-", "さくら", "#1", "a|b", '"hey"', "R&B", "don't", "+"]
_GOING_ON = ("-", "+")


def random_gesture(dice, analysis):
    voice = dice.choice([each for each in analysis.score.voices if each.notes])
    notes = without_breaths(voice.notes)
    first = dice.randrange(len(notes))
    ids = [note_id(voice, note) for note in notes[first : first + dice.choice([1, 1, 1, 1, 2, 4])]]
    step = dice.choice(_STEPS) * dice.choice([-1, 1])
    beat = Fraction(dice.randrange(int(2 * analysis.score.end) + 8), 2)
    return dice.choice(
        [
            kinds.Move(ids, Fraction(0), dice.choice([-12, -2, -1, 1, 2, 5])),
            kinds.Move(ids, step, dice.choice([0, 0, 2])),
            kinds.Resize(ids, dice.choice(["start", "end", "end"]), step),
            kinds.Add(voice.name, beat, abs(step), notes[first].pitch, dice.choice(["", "", "oh"])),
            kinds.Delete(ids),
            kinds.Split(ids),
            kinds.Join(ids),
            kinds.Lyric(ids, dice.choice(_TEXTS)),
        ]
    )


def faults(before, after, gesture, scope):
    """All that is wrong with a gesture's result, in words."""
    if not after.ok:
        return [after.errors[0].message]
    old, new = _table(before), _table(after)
    ids = getattr(gesture, "notes", ())
    chosen = [key for key, (voice, note, _) in old.items() if note_id(voice, note) in ids]
    found = [
        f"no note {wanted}"
        for wanted in _wanted(old, chosen, gesture)
        if not _has(new, *wanted) and not (scope == "everywhere" and len(_alike(old, chosen)) > 1)
    ]
    reach = _reach(old, chosen, gesture, scope, before)
    for one, other, verb in ((old, new, "changed"), (new, old, "appeared")):
        analysis = before if one is old else after
        for (name, onset), (voice, note, end) in one.items():
            if any(start <= end and onset <= stop for start, stop in reach):
                continue
            _, twin, twin_end = other.get((name, onset), (None, None, None))
            is_free = twin and _is_derived(analysis, voice, note)
            if not twin or (twin_end, twin.lyric, twin.options) != (end, note.lyric, note.options):
                found.append(f"{name} at {onset} {verb}")
            elif twin.pitch != note.pitch and not is_free:
                found.append(f"{name} at {onset} has another pitch")
    return found + _shifted_words(old, new, chosen, gesture) + _other_lines(before, after)


def _table(analysis):
    """Each note by voice and written onset. In a word that `~` leaves in pieces, they go on."""
    table = {}
    for voice in analysis.score.voices:
        is_open = False
        for note in without_breaths(voice.notes):
            onset, end = written_beats(analysis, note)
            if note.lyric != "-" and note.lyric_span:
                is_piece = is_open and voice.language in ("spanish", "italian", "portuguese")
                is_open = analysis.text_of(note.lyric_span).endswith("-")
                note = note._replace(lyric="+") if is_piece else note
            table[voice.name, onset] = voice, note, end
    return table


def _has(table, name, onset, end, pitch):
    _, note, found_end = table.get((name, onset), (None, None, None))
    return note and end in (None, found_end) and pitch in (None, note.pitch)


def _wanted(old, chosen, gesture):
    if isinstance(gesture, kinds.Add):
        yield gesture.voice, gesture.onset, gesture.onset + gesture.length, gesture.pitch
    for name, onset in chosen:
        _, note, end = old[name, onset]
        is_first, is_last = (name, onset) == chosen[0], (name, onset) == chosen[-1]
        match gesture:
            case kinds.Move(_, beats, semitones):
                yield name, onset + beats, end + beats, note.pitch + semitones
            case kinds.Resize(_, "start", beats) if is_first:
                yield name, onset + beats, end, note.pitch
            case kinds.Resize(_, "end", beats) if is_last:
                yield name, onset, end + beats, note.pitch
            case kinds.Split():
                yield name, onset, (onset + end) / 2, note.pitch
                yield name, (onset + end) / 2, end, None
            case kinds.Join() if is_first and not is_last:
                yield name, onset, old[chosen[-1]][2], note.pitch
            case kinds.Lyric():
                yield name, onset, end, note.pitch


def _alike(old, chosen):
    """The notes that are written where the first chosen one is."""
    return [key for key in old for at in chosen[:1] if old[key][1].span == old[at][1].span]


def _reach(old, chosen, gesture, scope, before):
    """The stretches in which notes may change: around the gesture, to the ends of its words."""
    if isinstance(gesture, kinds.Add):
        stretches = [(gesture.onset, gesture.onset + gesture.length)]
        if scope == "everywhere":
            return [(0, before.score.end + 100)]
    else:
        if scope == "everywhere" or isinstance(gesture, kinds.Lyric):
            chosen = _with_copies(old, chosen, gesture, scope)
        beats = getattr(gesture, "beats", 0)
        stretches = [(key[1] + min(beats, 0), old[key][2] + max(beats, 0)) for key in chosen]
    reach = []
    for name in {name for name, _ in old}:
        rows = [(onset, end, note) for (at, onset), (_, note, end) in old.items() if at == name]
        for start, stop in stretches:
            first = max((at for at, row in enumerate(rows) if row[0] < start), default=0)
            last = next((at for at, row in enumerate(rows) if row[0] >= stop), len(rows) - 1)
            while first and rows[first][2].lyric in _GOING_ON:
                first -= 1
            while last + 1 < len(rows) and rows[last + 1][2].lyric in _GOING_ON:
                last += 1
            reach.append((min(start, rows[first][0]), max(stop, rows[last][0])))
    return reach or stretches


def _with_copies(old, chosen, gesture, scope):
    if isinstance(gesture, kinds.Lyric):
        later = [key for key in old if key[0] == chosen[0][0] and key[1] >= chosen[0][1]]
        chosen = [*chosen, *[key for key in later if old[key][1].lyric != "-"][:4]]
    if scope != "everywhere":
        return chosen

    def places(key):
        note = old[key][1]
        return {note.span_in_tune, note.lyric_span_in_tune} - {None}

    written = {place for key in chosen for place in places(key)}
    return [key for key in old if key in chosen or places(key) & written]


def _is_derived(analysis, voice, note):
    line = analysis.line_at(note.span_in_tune.start)
    return not line.typed.lower().removeprefix("except ").lstrip().startswith(voice.name.lower())


def _shifted_words(old, new, chosen, gesture):
    """A moved note keeps a word of its own, and so does a note that keeps its place and pitch."""
    if isinstance(gesture, kinds.Lyric):
        return []
    keys = list(old)
    found = []
    for at, key in enumerate(keys):
        lyric = old[key][1].lyric
        following = [old[each][1].lyric for each in keys[at + 1 : at + 12]]
        if lyric in _GOING_ON or next((each for each in following if each != "-"), "") == "+":
            continue
        if key in chosen and isinstance(gesture, kinds.Move):
            now = new.get((key[0], key[1] + gesture.beats))
        elif isinstance(gesture, kinds.Delete | kinds.Split | kinds.Join):
            now = new.get(key)
        else:
            continue
        if now and now[1].lyric != lyric and " " not in lyric:
            found.append(f"{key} sings {now[1].lyric} for {lyric}")
    return found


def _other_lines(before, after):
    kept = {line.typed for line in after.lines}
    return [
        f"`{line.typed}` is lost"
        for line in before.lines
        if type(line.statement).__name__ not in ("Notes", "Lyrics", "Except", "Phrase")
        if line.typed not in kept and not line.typed.startswith(("bars:", "voice "))
    ]

"""Whatever the engine chooses, the marked text must sing just that."""

import random

import pytest

from descant.fitting.verdict import FarFromFitting
from descant.language.analysis import analyse
from descant.source.text import letters_key
from support.underlay import fitted_song

WORDS = {
    "english": "every fire, heaven win-dow ev-ery the a-way! DJ o'er read[r eh d] rhythm "
    'shine{fall} beautiful _ "hey!" lit-_-tle oh &my window_+ | (now) 42',
    "spanish": "que el alma, hoy a una ¿está? cielo y agua de-ja _ | mi~amor",
    "french": "belle âme chantent la nuit, l'étoile pied",
    "japanese": "きっと、 空(そら) 会(あ)いたい ギター ラーメン を ー "
    "遠(とお)い青(あお) sakura love "
    "な~い ん 「うん」 さ&め は(わ) love(らぶ)",
    "mandarin": "春天， 来了 我们的 _ ni hao 好 OK",
}


def random_song(seed):
    chance = random.Random(seed)
    language = chance.choice(list(WORDS))
    words = [word.replace("_+", " +") for word in WORDS[language].split(" ") if word != "r"]
    words = [word for word in words if not word.startswith(("read[", "eh", "d]"))]
    words += ["read[r eh d]"] * (language == "english")
    rows = [
        " ".join([words[0], *chance.choices(words, k=chance.randint(1, 5)), words[0]])
        for _ in range(chance.randint(1, 3))
    ]
    notes = ["C4"]
    for _ in range(max(len("".join(rows)) // chance.choice((2, 3, 4)), 3)):
        is_slur = chance.random() < 0.1
        notes += ["r"] * (not is_slur and chance.random() < 0.15)
        notes.append("~" * is_slur + chance.choice("CDEG") + "4" + chance.choice(("", ":.5", ":2")))
    head = f"language: {language}\nlead: {' '.join(notes)}\n"
    return head, rows, language


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_marked_lines_sing_each_syllable_on_its_chosen_note(first):
    fitted = 0
    for seed in range(first, first + 100):
        head, rows, language = random_song(seed)
        try:
            text, underlay, tune = fitted_song(head, rows, language)
        except FarFromFitting:
            continue
        fitted += 1
        after = analyse(text)
        # A `|` beside a `&` that was typed is left for the check to judge.
        excused = "lyrics-bar" if "&" in "".join(rows) else ""
        errors = [found for found in after.errors if found.code != excused]
        assert not errors, (seed, text, errors[0].message)
        marked = "".join(row.text for row in underlay.rows)
        assert letters(marked) == letters("".join(rows)), (seed, text)
        if "&" in "".join(rows):
            continue
        sung = after.score.voices[0].notes
        wanted = [
            each.notes.start
            for row in underlay.rows
            for each in row.syllables
            if each.text != "_" and (each.sharing is None or each.sharing.name == "CUT")
        ]
        found = [
            next(at for at, note in enumerate(tune.notes) if note.onset <= each.onset < note.end)
            for each in sung
            if each.lyric != "-"
        ]
        assert found == wanted, (seed, text)
    assert fitted > 50


def letters(text):
    return letters_key(text.replace("ー", "").replace("_", ""))

"""The guide vocal: whether its words are recognised, its pitch and timing, and its speed.

It needs the `sing` and `japanese` extras, and the Piper voice (`descant render --download`).
The words are scored only with --whisper, which names the Python of a separate environment:

    python -m venv ../whisper
    ../whisper/bin/pip install torch transformers    # a CPU build of torch is enough
    python benchmarks/guide.py --whisper ../whisper/bin/python

That downloads openai/whisper-small, about 1 GB, from Hugging Face.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path

import numpy as np
from guide_lyrics import lines_in, song_text
from measure import DESCANT, Cost, compile_bytecode, medians, meets, process_cost, show_costs

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.preview.excerpt import Preview, load_preview, preview_of, select
from descant.actions.preview.review import save_previews, sound_of
from descant.actions.preview.sound import Mix
from descant.actions.read import SongInput
from descant.actions.requests import MixOptions
from descant.audio.signals import RATE
from descant.host import piper_voice

# Each singer with a language, and the percentage of words or kana that it may get wrong.
CASES = {
    "piper": ("piper", "english", 5),
    "openjtalk": ("openjtalk", "japanese", 10),
    "espeak-en": ("espeak", "english", None),
    "espeak-ja": ("espeak", "japanese", None),
    "vowel": ("vowel", "english", None),
}
_CLIP_SECONDS = 29
# After these, the vowel starts where the voice does, which can be found without the engine's help.
_VOICELESS = re.compile(r"(?:s[tp]?|sh|[ptkf]|ch)[aeiou]|c[aou]|[かきくけこさしすせそたちつてと]")


def sung(preview: Preview, singer: str) -> np.ndarray:
    mix = Mix(preview, select(preview.score), MixOptions(singer, band=False))
    sound = mix.samples()[0]
    if mix.notices:
        raise SystemExit("\n".join(mix.notices))
    return sound


def cents_off(preview: Preview, sound: np.ndarray) -> np.ndarray:
    """Of every 40 ms frame in the first half of every note, from the written pitch."""
    clock, errors = preview.score.clock(), []
    for note in preview.score.voices[0].notes:
        start, end = clock.seconds(note.onset), clock.seconds(note.end)
        for second in (
            np.arange(start + 0.02, (start + end) / 2, 0.02) if note.lyric != "っ" else ()
        ):
            hertz = _hertz(sound[int(second * RATE) :][: int(0.04 * RATE)])
            errors.append(abs(1200 * np.log2(hertz / 440) - 100 * (note.pitch - 69)))
    return np.array(errors)


def _hertz(frame: np.ndarray) -> float:
    """The first deep dip in the difference function, from 70 to 1,400 Hz. It knows no score."""
    longest = RATE // 70
    windows = np.lib.stride_tricks.sliding_window_view(frame, len(frame) - longest)
    difference = np.square(windows - windows[0]).sum(axis=1) + 1e-12
    relative = difference * np.arange(len(difference)) / np.cumsum(difference)
    lags = np.arange(RATE // 1400, longest)
    dips = lags[(relative[lags] <= relative[lags - 1]) & (relative[lags] < relative[lags + 1])]
    if not len(dips):
        return 1.0
    lag = dips[relative[dips] < relative[dips].min() + 0.05][0]
    before, at, after = difference[lag - 1 : lag + 2]
    return RATE / (lag + np.clip((before - after) / (2 * (before - 2 * at + after)), -1, 1))


def vowel_delays(preview: Preview, sound: np.ndarray) -> np.ndarray:
    """In ms, for words that start with a voiceless sound: from the note to the moment that the
    band under 1.5 kHz last rises through half the level that it has in the vowel."""
    spectrum = np.fft.rfft(sound)
    spectrum[int(1500 * len(sound) / RATE) :] = 0
    power, window = np.fft.irfft(spectrum) ** 2, np.hanning(RATE // 60)
    clock, delays = preview.score.clock(), []
    for note in preview.score.voices[0].notes:
        if _VOICELESS.match(note.lyric):
            start = int((clock.seconds(note.onset) - 0.15) * RATE)
            level = np.convolve(power[start : start + int(0.3 * RATE)], window, "same") ** 0.5
            peak = int(0.15 * RATE) + level[int(0.15 * RATE) :].argmax()
            quiet = np.flatnonzero(level[:peak] < level[peak] / 2)
            delays.append(1000 * (quiet.max(initial=0) / RATE - 0.15))
    return np.array(delays)


def clips_of(preview: Preview, sound: np.ndarray) -> list[np.ndarray]:
    """At 16 kHz, cut in the rests after the long notes that end lines."""
    clock, notes = preview.score.clock(), preview.score.voices[0].notes
    ends = [
        clock.seconds(note.end) + 0.2
        for before, note, after in zip(notes, notes[1:], [*notes[2:], None], strict=False)
        if 2 in (note.duration, before.duration * (note.lyric == "-"))
        and (after is None or after.onset > note.end)
    ]
    cuts = [0.0]
    while cuts[-1] < ends[-1]:
        cuts.append(max(end for end in ends if end - cuts[-1] <= _CLIP_SECONDS))
    size = len(sound) * 16_000 // RATE
    slow = np.fft.irfft(np.fft.rfft(sound), size).astype(np.float32) * (size / len(sound))
    return [slow[int(start * 16_000) : int(end * 16_000)] for start, end in pairwise(cuts)]


def units_of(text: str, language: str, *, written: bool) -> list[str]:
    """Words, or morae as they are said: whisper writes kanji, and the particle は for わ."""
    if language == "english":
        return re.findall(r"[a-z']+", text.lower().replace("-", "" if written else " "))
    import pyopenjtalk

    from descant.guide.kana import morae_of

    said = text if written else "".join(word["pron"] for word in pyopenjtalk.run_frontend(text))
    sounds: list[str] = []
    for piece in re.findall("ー|[^ー]+", said):
        for mora in [piece] if piece == "ー" else morae_of(piece):
            # A long vowel has three spellings: コー, コオ and コウ.
            before = pyopenjtalk.g2p(sounds[-1]).lower()[-1:] if sounds else ""
            is_long = mora == "ー" or (before, mora) in (("o", "ウ"), ("e", "イ"))
            sounds.append(morae_of(before)[0] if is_long and morae_of(before) else mora)
    return sounds


def edits_between(one: Sequence[str], other: Sequence[str]) -> int:
    costs = list(range(len(other) + 1))
    for row, mine in enumerate(one, 1):
        above, costs = costs, [row]
        for column, theirs in enumerate(other):
            costs.append(
                min(above[column] + (mine != theirs), above[column + 1] + 1, costs[-1] + 1)
            )
    return costs[-1]


def quality(name: str, options: argparse.Namespace, folder: Path) -> list[bool]:
    singer, language, allowed = CASES[name]
    text = song_text(language, options.seed, options.lowest)
    preview = preview_of(check(Source.of_text(text), Config()))
    sound = sung(preview, singer)
    cents = cents_off(preview, sound)
    print(f"\n{name}: {np.mean(cents < 50):.1%} of {len(cents)} frames within 50 cents")
    met = [meets("median pitch error, cents", float(np.median(cents)), 10)]
    if singer == "vowel":
        return met
    delays = np.abs(vowel_delays(preview, sound))
    within = f"{np.sum(delays <= 30)} of {len(delays)} vowels within 30 ms"
    print(f"{within}; median {np.median(delays):.0f} ms, worst {delays.max():.0f} ms")
    met.append(meets("vowel's start, ms, 95th percentile", float(np.percentile(delays, 95)), 30))
    if options.whisper:
        command = [options.whisper, Path(__file__).with_name("transcribe.py")]
        for number, clip in enumerate(clips_of(preview, sound)):
            np.save(path := folder / f"{number}.npy", clip)
            command.append(f"{language}={path}")
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        found = " ".join(json.loads(printed))
        wanted = units_of(" ".join(lines_in(language)), language, written=True)
        wrong = edits_between(wanted, units_of(found, language, written=False))
        print(f"{found}\n{wrong} errors in {len(wanted)} words or morae")
        if allowed:
            met.append(meets("errors, per cent", 100 * wrong / len(wanted), allowed))
    return met


def speed(name: str, options: argparse.Namespace, folder: Path) -> list[bool]:
    """With a band. Each edit gives words that no engine has spoken before."""
    singer, language, _ = CASES[name]
    text = song_text(language, 1, settings="style: pop")
    text = re.sub(r"(\[Part \d\])", r"\1\nchords: C | F | G | C |", text)
    song, serial = folder / f"{name}.song", count(1)
    command = [DESCANT, "render", song, "--singer", singer]
    song.write_text(text, encoding="utf-8")
    score = load_preview(SongInput(song, Config())).score
    seconds = score.clock().seconds(score.sections[-1].end)

    def edit(*, words: bool) -> None:
        turn = next(serial)
        choices = ("do", "re", "mi", "fa", "so", "la", "ti", "na")
        if language == "japanese":
            choices = tuple("かきくけこさしす")
        new = "".join(choices[int(digit)] for digit in f"{turn:02o}")
        edited = re.sub(r"(lyrics: )\S+", rf'\1"{new}"', text, count=1)
        retuned = re.sub(r"(lead: r:1 )[^:]+", rf"\g<1>{'CDEFGAB'[turn % 7]}4", text, count=1)
        song.write_text(edited if words else retuned, encoding="utf-8")

    def timed(arguments: list[str | Path]) -> Cost:
        before = sum(os.times()[2:4])
        seconds = process_cost(arguments, folder).seconds
        return Cost(sum(os.times()[2:4]) - before if options.cpu else seconds)

    def whole(*, cached: bool) -> Cost:
        song.write_text(text, encoding="utf-8")
        if not cached:
            shutil.rmtree(folder / "cache", ignore_errors=True)
        return timed(command)

    def section(*, words: bool) -> Cost:
        edit(words=words)
        return timed([*command, "--section", "Part 1"])

    def in_a_server() -> Cost:
        edit(words=True)
        started = time.perf_counter()
        preview = load_preview(SongInput(song, Config()))
        mix = Mix(preview, select(preview.score, section="Part 1"), MixOptions(singer))
        served = folder / "served.wav"
        save_previews(preview, {served: sound_of(mix, served, 0, lambda _: None).data})
        return Cost(time.perf_counter() - started)

    jobs = {
        "whole song, nothing cached": lambda: whole(cached=False),
        "whole song, cached": lambda: whole(cached=True),
        "section, a note changed": lambda: section(words=False),
        "section, a word changed": lambda: section(words=True),
        "section, a word changed, running process": in_a_server,
    }
    if options.cpu:
        # An engine's time is known only once its process has ended.
        jobs.popitem()
    costs = medians(jobs, options.rounds)
    part = score.clock().seconds(score.sections[0].end)
    print(f"\n{name}: a song of {seconds:.0f} s, and a section of {part:.0f} s")
    show_costs(costs)
    first, _, *edits = costs.items()
    return [
        meets("seconds for 10 s of song, nothing cached", 10 * first[1].seconds / seconds, 1),
        *(meets(goal, cost.seconds, 1) for goal, cost in edits),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--case", choices=CASES, action="append", help="only this singer")
    parser.add_argument("--whisper", metavar="PYTHON")
    parser.add_argument("--seed", type=int, default=1, help="chooses the tunes")
    parser.add_argument("--lowest", type=int, default=60, help="the tunes' lowest MIDI note")
    parser.add_argument("--rounds", type=int, default=3, help="of timing; 0 leaves it out")
    text = "count processor time, with the engines', in place of the clock: for a busy machine"
    parser.add_argument("--cpu", action="store_true", help=text)
    options = parser.parse_args()
    compile_bytecode()
    if voice := piper_voice.find():
        os.environ["DESCANT_PIPER_VOICE"] = str(voice)
    met = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["DESCANT_CACHE"] = str(folder / "cache")
        os.environ["DESCANT_CONFIG"] = str(folder / "config.toml")
        for name in options.case or CASES:
            met += quality(name, options, folder)
            met += speed(name, options, folder) if options.rounds else []
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Mixes an excerpt's sound a block at a time: its voices, what accompanies them and a click."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack

import numpy as np

from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.speech import Speaker, sung_lines
from descant.actions.requests import MixOptions
from descant.audio import signals
from descant.audio.effects import HOP, limited
from descant.audio.percussion import clicks
from descant.audio.signals import Samples, balance, frames_of
from descant.audio.stream import Stream, end_to_end
from descant.band.voicing import Voicing, keyboard_voicing
from descant.guide.contour import Expression
from descant.guide.lines import GuideLine
from descant.guide.omissions import omissions
from descant.guide.singing import LEAD_SECONDS, GuideWindow, sing
from descant.guide.speech import Speech
from descant.host.recording_reader import RecordingReader
from descant.score.arrangement import Arrangement, BandEvent, BandPart
from descant.score.model import Audio, ChordChange, Voice
from descant.score.time import ZERO, Bars, Clock, Tempo
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

_BLOCK_FRAMES = 1024 * HOP
_LINES_AHEAD = 4
_POLL_SECONDS = 0.1
# After the last beat: for the song's last chord, and for anything else.
_RING_SECONDS, _TAIL_SECONDS = 2.0, 0.5
_FADE_SECONDS, _LOOP_FADE_SECONDS = 0.3, 0.005
# In dB. A finished recording is far louder than the band, and would bury the guide.
_RECORDING_LEVEL = -6.0
_MOST_GAIN = 24.0

# Is given the share that is done, from 0 to 1, several times a second. It may raise to cancel.
Progress = Callable[[float], None]


class Mix:
    """An excerpt's sound.

    Making one is quick, and refuses what is too long. The work is done as `blocks` is read.
    """

    def __init__(self, preview: Preview, excerpt: Excerpt, options: MixOptions) -> None:
        self._preview, self._excerpt, self._options = preview, excerpt, options
        self._clock = preview.score.clock()
        self._window = GuideWindow(
            self._clock.seconds(excerpt.start), self._clock.seconds(excerpt.end)
        )
        self._speaker = Speaker(options.singer, options.piper_voice)
        self._lines = sung_lines(preview.score, excerpt)
        self._notices = list(omissions(self._lines))
        sections = preview.score.sections
        rings = options.band and preview.score.chords and excerpt.end >= sections[-1].end
        # The second of the song at which the sound starts: a little before the excerpt does.
        self.start_seconds = self._window.opens
        self.seconds = self._window.end - self.start_seconds
        self.seconds += _RING_SECONDS if rings else _TAIL_SECONDS
        self._report: Callable[[], None] = lambda: None

    @property
    def notices(self) -> list[str]:
        """Sentences on what has been left out so far, or was sung by a simpler singer."""
        return [*self._notices, *list(self._speaker.notices)]

    @property
    def sung_by(self) -> list[str]:
        return list(self._speaker.sung_by)

    def blocks(self, progress: Progress = lambda _: None) -> Iterator[Samples]:
        """The sound in blocks, with left and right as two rows, at `signals.RATE`."""
        return limited(self._mixed(progress))

    def looped_blocks(self, progress: Progress) -> Iterator[Samples]:
        """Only the sound from the excerpt's first beat to its last, so that a loop keeps time."""
        start, end = self._window
        whole, frames = Stream(end_to_end(self.blocks(progress))), frames_of(end - start)
        whole.read(self._frame(start))
        for done in range(0, frames, _BLOCK_FRAMES):
            block = whole.read(min(_BLOCK_FRAMES, frames - done))
            block = block if done else signals.fade_in(block, _LOOP_FADE_SECONDS)
            yield signals.fade_to_end(block, _LOOP_FADE_SECONDS, frames - done - block.shape[1])

    def samples(self, progress: Progress = lambda _: None) -> Samples:
        """The whole sound at once, which takes 21 MB a minute."""
        return Stream(end_to_end(self.blocks(progress))).read(frames_of(self.seconds))

    def _mixed(self, progress: Progress) -> Iterator[Samples]:
        frames, done = frames_of(self.seconds), 0
        self._report = lambda: progress(done / frames)
        self._report()
        with ExitStack() as cleanup:
            # Engines speak in their own processes while this one makes the band.
            speaking = ThreadPoolExecutor(1)
            cleanup.callback(speaking.shutdown, wait=False, cancel_futures=True)
            waiting = deque(self._asked(speaking, self._lines[:_LINES_AHEAD]))
            recordings = self._recordings(cleanup) if self._options.band else []
            streams = self._backing(has_recording=bool(recordings))
            disorder = frames_of(LEAD_SECONDS + 1)
            streams.append(Stream(self._sung(speaking, waiting), disorder))
            while done < frames:
                size = min(_BLOCK_FRAMES, frames - done)
                block = np.zeros((2, size), np.float32)
                for stream in streams:
                    block += stream.read(size)
                block += self._recorded(recordings, done, size)
                done += size
                self._report()
                yield signals.fade_to_end(block, _FADE_SECONDS, frames - done)

    def _frame(self, second: float) -> int:
        return frames_of(second - self.start_seconds)

    def _backing(self, *, has_recording: bool) -> list[Stream]:
        streams = []
        if self._options.band:
            played = accompaniment(self._preview, self._window, has_recording=has_recording)
            streams.append(Stream(end_to_end(played)))
        if self._options.click:
            bars, excerpt = self._preview.score.bars(), self._excerpt
            ticks = clicks(bars, self._clock, excerpt.start, excerpt.end)
            streams.append(Stream((self._frame(second), tick) for second, tick in ticks))
        return streams

    def _asked(
        self, speaking: ThreadPoolExecutor, lines: Sequence[tuple[GuideLine, Voice]]
    ) -> list[Future[Speech | None]]:
        return [speaking.submit(self._speaker.speech_for, line) for line, _ in lines]

    def _sung(
        self, speaking: ThreadPoolExecutor, waiting: deque[Future[Speech | None]]
    ) -> Iterator[tuple[int, Samples]]:
        voices = {id(voice): voice for _, voice in self._lines}
        expressions = {key: Expression(voice, self._clock) for key, voice in voices.items()}
        for at, (line, voice) in enumerate(self._lines, _LINES_AHEAD):
            # An empty piece where the line starts puts off the work until it is due.
            yield self._frame(line.start), np.zeros((2, 0), np.float32)
            waiting += self._asked(speaking, self._lines[at : at + 1])
            spoken = waiting.popleft()
            self._report()
            while not wait([spoken], _POLL_SECONDS).done:
                self._report()
            if sung := sing(line, spoken.result(), expressions[id(voice)], self._window):
                second, samples = sung
                yield self._frame(second), samples * _placing(voice, 0)

    def _recordings(self, cleanup: ExitStack) -> list[tuple[Audio, RecordingReader]]:
        opened = []
        for audio, found in zip(self._preview.score.audio, self._preview.recordings, strict=True):
            if audio.mute:
                continue
            if found.seconds is None:
                self._notices.append(f"{quoted(found.path.name)} is missing, so it is left out.")
                continue
            try:
                reader = RecordingReader(found.path, signals.RATE)
            except DescantError as problem:
                self._notices.append(f"{problem}, so it is left out.")
            else:
                cleanup.callback(reader.close)
                opened.append((audio, reader))
        return opened

    def _recorded(
        self, recordings: list[tuple[Audio, RecordingReader]], start: int, size: int
    ) -> Samples:
        block = np.zeros((2, size), np.float32)
        for audio, reader in list(recordings):
            first = start - self._frame(self._clock.seconds(audio.start))
            try:
                block += reader.read(first, first + size) * _placing(audio, _RECORDING_LEVEL)
            except DescantError as problem:
                self._notices.append(f"{problem}, so the rest of it is left out.")
                recordings.remove((audio, reader))
        return signals.fade_in(block, 0.005) if start == 0 else block


def _placing(track: Voice | Audio, level: float) -> Samples:
    return balance(track.pan, signals.gain_of(min(track.gain, _MOST_GAIN) + level))


_LOWEST_BASS, _HAND = 36, (52, 72)
_VELOCITY = 72
# Players are a little early or late. A note so near an edge belongs to what follows the edge.
_LOOSE_SECONDS = 0.06
_SECONDS_AS_BEATS = (Tempo(ZERO, 60.0),)


def accompaniment(
    preview: Preview, window: GuideWindow, *, has_recording: bool
) -> Iterator[Samples]:
    """What plays under the voices from `window.opens`: the band, plain chords or nothing."""
    score = preview.score
    band = preview.checked.band if preview.checked else None
    if band and score.sections:
        from descant.band.arranger import arrange

        whole = arrange(score, band.lineup)
    elif score.chords and not has_recording:
        clock = score.clock()
        chords = [
            change
            for change in score.chords
            if clock.seconds(change.onset) < window.end
            and clock.seconds(change.onset + change.duration) > window.start
        ]
        part = BandPart("Chords", "piano", list(_plain_chords(chords, score.bars())), reverb=0.2)
        whole = Arrangement([part], score.tempos, float(score.end))
    else:
        return iter(())
    from descant.actions.project.band_audio import open_soundfont
    from descant.audio.mixer import blocks

    font = open_soundfont(band.soundfont) if band and band.soundfont else None
    return blocks(_within(whole, window), font)


def _plain_chords(changes: Sequence[ChordChange], bars: Bars) -> Iterator[BandEvent]:
    """A piano's chords, struck at each change and each bar line."""
    hand: Voicing = ()
    for onset, duration, chord, _ in changes:
        if chord is None:
            continue
        hand = keyboard_voicing(chord, hand, *_HAND)
        start, end = onset, onset + duration
        while start < end:
            until = min(bars.start(bars.at(start) + 1), end)
            for pitch in (_LOWEST_BASS + chord.bass, *hand):
                yield BandEvent(float(start), float(until - start), pitch, _VELOCITY)
            start = until


def _within(whole: Arrangement, window: GuideWindow) -> Arrangement:
    """The part of an arrangement that is heard in a window, timed in seconds from its opening."""
    clock = Clock(whole.tempos)
    # The song's last chord rings on. One that an excerpt cuts off does not.
    is_cut = window.end < clock.seconds(whole.end)
    parts = []
    for part in whole.parts:
        events = []
        for event in part.events:
            start, end = clock.seconds(event.onset), clock.seconds(event.onset + event.duration)
            if start < window.start - _LOOSE_SECONDS:
                if part.is_drums or end < window.start + 2 * _LOOSE_SECONDS:
                    continue
                start = window.start
            if is_cut:
                if start > window.end - _LOOSE_SECONDS:
                    break
                end = min(end, window.end)
            onset = max(start - window.opens, 0)
            events.append(event._replace(onset=onset, duration=end - start))
        if events:
            parts.append(part._replace(events=events))
    return whole._replace(parts=parts, tempos=_SECONDS_AS_BEATS, end=window.end - window.opens)

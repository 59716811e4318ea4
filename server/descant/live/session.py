"""Answers what the live roll's page asks about a song."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

from descant.ide.gestures import Edited, Question, edit_for, gesture_from, note_id
from descant.ide.gestures.ids import notes_named
from descant.ide.timeline import sounding_at
from descant.language.analysis import Analysis
from descant.live.params import Params, fields_of, flag_in, texts_in, width_in, zoom_in
from descant.live.parts import part_of
from descant.live.player import Player
from descant.live.roll import LiveRoll, digest
from descant.live.song import LiveSong as LiveSong  # For hosts.
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import listed, sentence

Answer = dict[str, Any]

# An editor may say that it has made an edit some time before it sends the new text.
_NEW_TEXT_SECONDS, _POLL_SECONDS = 0.6, 0.005
_STALE = "The song changed just now, so nothing was edited. Try again."


class _View(NamedTuple):
    width: int
    zoom: float
    # The keys of the rows that the page holds.
    have: frozenset[str]

    @staticmethod
    def of(params: Params) -> "_View":
        return _View(width_in(params), zoom_in(params), frozenset(texts_in(params, "have")))


class LiveSession:
    def __init__(self, song: LiveSong, player: Player | None = None) -> None:
        """Sessions that share a player never sound together."""
        self._song, self._player, self._roll = song, player or Player(), LiveRoll()
        # Held while the text is drawn or changed, so that requests take turns as they came.
        self._turn = asyncio.Lock()
        # The text before the last gesture, and until when its successor is waited for.
        self._outdated: tuple[str, float] | None = None
        self._methods: dict[str, Callable[[Params], Awaitable[Answer]]] = {
            "roll": self._draw,
            "gesture": self._gesture,
            "undo": self._undo,
            "reveal": self._reveal,
            "at": self._at,
            "audio": self._audio,
            "moreAudio": self._more_audio,
            "stop": self._stop,
        }

    async def answer(self, method: object, params: object) -> Answer:
        """Answer a request with JSON data, which is `{error}` if it can't be done."""
        try:
            if not isinstance(method, str) or method not in self._methods:
                raise DescantError(f"the method must be {listed(list(self._methods), 'or')}")
            return await self._methods[method](fields_of(params))
        except DescantError as problem:
            return {"error": sentence(str(problem))}

    async def _current(self) -> Analysis:
        """The song, once the last gesture has reached it."""
        while self._outdated:
            text, deadline = self._outdated
            if self._song.now().analysis.index.text != text or time.monotonic() > deadline:
                self._outdated = None
            else:
                await asyncio.sleep(_POLL_SECONDS)
        return self._song.now().analysis

    async def _draw(self, params: Params) -> Answer:
        view = _View.of(params)
        async with self._turn:
            return await self._drawn(await self._current(), view)

    async def _drawn(self, analysis: Analysis, view: _View) -> Answer:
        roll = await asyncio.to_thread(self._roll.draw, analysis, *view)
        return {"stamp": digest(analysis.index.text), **roll}

    async def _gesture(self, params: Params) -> Answer:
        gesture, scope = gesture_from(params.get("gesture")), params.get("scope")
        if scope not in (None, "here", "everywhere"):
            raise DescantError("a gesture's `scope` must be `here` or `everywhere`")
        if not isinstance(params.get("stamp"), str):
            raise DescantError("a gesture needs the `stamp` of the roll that it was made in")
        view = None if params.get("roll") is None else _View.of(fields_of(params["roll"]))
        async with self._turn:
            analysis = await self._current()
            before = analysis.index.text
            if params["stamp"] != digest(before):
                return {"error": _STALE, "stale": True}
            analyse = partial(self._analysed_on, asyncio.get_running_loop())
            made = await asyncio.to_thread(edit_for, analysis, gesture, scope, analyse)
            if isinstance(made, Question):
                return {"question": made._asdict()}
            answer = {"selected": list(made.selected), "notice": made.notice, "label": made.label}
            if view is None:
                await self._apply(before, made)
                return answer
            # The new rows are drawn while the editor makes the edit.
            after = self._song.analyse(apply_edits(before, made.edits))
            _, roll = await asyncio.gather(self._apply(before, made), self._drawn(after, view))
            return {**answer, "roll": roll}

    async def _apply(self, before: str, made: Edited) -> None:
        if made.edits:
            await self._song.apply(before, made.edits, made.label)
            self._outdated = before, time.monotonic() + _NEW_TEXT_SECONDS

    def _analysed_on(self, loop: asyncio.AbstractEventLoop, text: str) -> Analysis:
        """Analyse for another thread. The song's cache is only for the loop's own."""

        async def analysed() -> Analysis:
            return self._song.analyse(text)

        return asyncio.run_coroutine_threadsafe(analysed(), loop).result()

    async def _undo(self, params: Params) -> Answer:
        redo = flag_in(params, "redo")
        async with self._turn:
            await self._current()
            await self._song.undo(redo)
        return {}

    async def _reveal(self, params: Params) -> Answer:
        wanted, part = params.get("note"), params.get("part", "note")
        if not isinstance(wanted, str) or part not in ("note", "syllable"):
            raise DescantError("give a `note` by its id, and as `part` either `note` or `syllable`")
        [(_, note)] = notes_named(await self._current(), [wanted])
        place = await self._song.reveal((part == "syllable" and note.lyric_span) or note.span)
        return {"range": place} if place else {}

    async def _at(self, params: Params) -> Answer:
        analysis = await self._current()
        offset = self._song.offset_of(params.get("position"))
        beat, notes = await asyncio.to_thread(sounding_at, analysis, offset)
        return {
            "notes": [note_id(*each) for each in notes],
            "beat": None if beat is None else float(beat),
            "seconds": None if beat is None else round(analysis.clock.seconds(beat), 3),
        }

    async def _audio(self, params: Params) -> Answer:
        self._player.stop()
        await self._current()
        self._player.cue(part := part_of(self._song, params))
        ends_early = part.is_looped or part.excerpt.end < part.preview.score.end_of_sound
        until = float(part.excerpt.end) if ends_early else None
        return await self._player.next_piece() | {"until": until}

    async def _more_audio(self, params: Params) -> Answer:
        return await self._player.next_piece()

    async def _stop(self, params: Params) -> Answer:
        self._player.stop()
        return {}

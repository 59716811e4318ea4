"""The tool that shows a song, sings it and reviews it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from descant.mcp.song_replies import diagnostics_part
from descant.mcp.song_tools import TextOrPath
from descant.mcp.tool import PROJECT, SONG, Line, Media, Reply, Tool, Workspace
from descant.source.diagnostics import DescantError, tally
from descant.source.wording import listed, minutes

if TYPE_CHECKING:
    from descant.actions.preview.excerpt import Excerpt, Preview

# Clients shrink or refuse a larger picture.
_MAX_HEIGHT = 2_000
_WIDTHS = (1_280, 2_000)
_CLIP_SECONDS = 20
_LONGEST_NAME = 24


class PreviewSong(TextOrPath):
    section: Line | None = None
    bars: Annotated[str, Field(pattern=r"^[0-9]{1,6}(-[0-9]{1,6})?$")] | None = None
    voice: Line | None = None
    audio: Literal["file", "clip", "none"] = "file"
    band: bool = True
    output: str | None = None

    def preview(self, workspace: Workspace) -> "Preview":
        from descant.actions.preview.excerpt import load_preview, preview_of

        if self.path:
            path = workspace.roots.resolve(self.path, (*SONG, *PROJECT))
            if path.suffix.lower() in PROJECT:
                return load_preview(path, workspace.config)
        return preview_of(self.checked(workspace, workspace.roots.folders[0] / "untitled.song"))

    def excerpt(self, preview: "Preview") -> "Excerpt":
        from descant.actions.preview.excerpt import select

        ends = [int(bar) for bar in self.bars.split("-")] if self.bars else None
        bars = (ends[0], ends[-1]) if ends else None
        voices = [self.voice] if self.voice else []
        return select(preview.score, section=self.section or None, bars=bars, voices=voices)

    def sound_path(self, preview: "Preview") -> str:
        """Each part has a name of its own, so that calls in parallel do not replace each other."""
        parts = [None if self.path else preview.score.title, self.section, self.bars, self.voice]
        names = [re.sub(r"\W+", "-", each.lower())[:_LONGEST_NAME] for each in parts if each]
        stem = [preview.path.stem] * bool(self.path)
        name = ".".join([*stem, *(each.strip("-") or "_" for each in names), "preview.mp3"])
        return self.output or str(preview.path.with_name(name))


def _preview(workspace: Workspace, given: PreviewSong) -> Reply:
    from descant.actions.preview import advice as advising
    from descant.actions.preview.excerpt import SongHasErrors

    try:
        preview = given.preview(workspace)
    except SongHasErrors as problem:
        diagnostics = problem.checked.analysis.diagnostics
        problems, found = diagnostics_part(problem.checked, diagnostics)
        heading = f"There is no preview: the song has {tally(diagnostics)}."
        return Reply("\n".join([heading, *problems]), found, is_error=True)
    excerpt = given.excerpt(preview)
    workspace.progress(0)
    picture = _picture(preview, excerpt)
    critique = advising.advise(preview, excerpt, workspace.config)
    sound = Reply("", {"audio": None})
    if given.audio != "none":
        sound = _sound(workspace, given, preview, excerpt)
    lines = [picture.text, sound.text, *advising.critique_in_words(critique)]
    return Reply(
        "\n".join(filter(None, lines)),
        {**picture.data, **sound.data, **advising.critique_as_data(critique)},
        rest="Send a `section`, `bars` or a `voice`.",
        media=(*picture.media, *sound.media),
    )


def _picture(preview: "Preview", excerpt: "Excerpt") -> Reply:
    from descant.actions.preview.picture import draw_png, picture_of

    last = preview.score.bars().needed(excerpt.end)
    for width in _WIDTHS:
        picture = picture_of(preview.score, excerpt, width, _MAX_HEIGHT, text=preview.text)
        if picture.bars.stop == last:
            break
    png, (first, shown) = draw_png(picture, scale=1), (picture.bars.start + 1, picture.bars.stop)
    rest = f' For the rest, send bars="{shown + 1}-{last}".' * (shown < last)
    text = " ".join([f"The piano roll shows bars {first}-{shown}.{rest}", *png.warnings])
    return Reply(text, {"bars_shown": [first, shown]}, media=(Media(png.data, "image/png"),))


def _sound(workspace: Workspace, given: PreviewSong, preview: "Preview", part: "Excerpt") -> Reply:
    from descant.actions.build import WouldOverwrite
    from descant.actions.preview.clips import save_with_clip
    from descant.actions.preview.save import SOUND_SUFFIXES
    from descant.actions.preview.sound import Mix, MixOptions

    path: Path = workspace.roots.resolve(given.sound_path(preview), SOUND_SUFFIXES)
    mix = Mix(preview, part, MixOptions(band=given.band))
    seconds = _CLIP_SECONDS if given.audio == "clip" else 0
    try:
        clip = save_with_clip(preview, mix, path, seconds, workspace.progress)
    except WouldOverwrite as problem:
        raise DescantError(f'{problem}. Send another `output`, such as "take-2.mp3"') from None
    singers = f", sung with {listed(mix.sung_by)}" if mix.sung_by else ""
    lines = [
        f"A guide to listen to, not the Synthesizer V voice ({minutes(mix.seconds)}{singers}):"
    ]
    lines += [str(path), *mix.notices]
    lines += [f"The clip is its first {seconds} seconds."] * (0 < seconds < mix.seconds)
    data = {"audio": str(path), "seconds": round(mix.seconds, 1), "notices": mix.notices}
    return Reply("\n".join(lines), data, media=(Media(clip, "audio/mpeg"),) if clip else ())


TOOLS: list[Tool[Any]] = [
    Tool(
        "preview_song",
        "See a song's piano roll (text, or a .song or .svp path), get a critique by bar, and save "
        'sung audio. bars is like "9-16"; audio="clip" also returns 20 s.',
        PreviewSong,
        _preview,
        "replaces",
    )
]

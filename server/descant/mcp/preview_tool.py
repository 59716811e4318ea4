"""The tool that shows, sings and criticises a song."""

from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import Field

from descant.actions.check import SongHasErrors
from descant.actions.output_formats import BUILT_SUFFIXES, PREVIEW_SUFFIXES
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.requests import ExcerptOptions
from descant.host.roots import Roots
from descant.mcp.apps import meta_for_view
from descant.mcp.sent_song import TextOrPath
from descant.mcp.song_replies import (
    refusal_of_song,
)
from descant.mcp.tool import (
    PROJECT,
    SONG,
    Reply,
    ShortText,
    Workspace,
    tool,
)
from descant.source.diagnostics import DescantError, tally


class PreviewSong(TextOrPath):
    section: ShortText | None = None
    bars: Annotated[str, Field(pattern=r"^[0-9]{1,6}(-[0-9]{1,6})?$")] | None = None
    voice: ShortText | None = None
    audio: Literal["file", "clip", "none"] = "file"
    band: bool = True
    output: str | None = None

    def excerpt(self) -> ExcerptOptions:
        ends = [int(bar) for bar in self.bars.split("-")] if self.bars else None
        bars = (ends[0], ends[-1]) if ends else None
        return ExcerptOptions(self.section or None, bars, [self.voice] if self.voice else [])


@tool(
    "preview_song",
    "replaces",
    "See a song's piano roll (text, or a .song or .svp path), get a critique by bar, and save "
    'sung audio. bars is like "9-16"; audio="clip" also returns 20 s. output: a sound, .png, .svg '
    "or .html.",
)
def _preview(workspace: Workspace, given: PreviewSong) -> Reply:
    from descant.actions.preview.review import ReviewRequest, review
    from descant.mcp.preview_replies import CLIP_SECONDS, reply_of

    song = given.song(workspace, suffixes=(*SONG, *PROJECT))
    if (suffix := PurePath(given.output or "").suffix.lower()) in BUILT_SUFFIXES:
        writer = "compile_song" if suffix in PROJECT else "export_song"
        raise DescantError(
            f"preview_song writes sounds and pictures. For a {suffix}, call {writer} with the "
            "song's `path` and this `output`"
        )
    request = ReviewRequest(
        workspace.roots.resolve,
        given.output,
        saves_sound=given.audio != "none",
        band=given.band,
        clip_seconds=CLIP_SECONDS if given.audio == "clip" else 0,
        for_a_player=workspace.has_apps,
    )
    try:
        done = review(song, given.excerpt(), request, workspace.progress)
    except SongHasErrors as problem:
        found = tally(problem.checked.analysis.diagnostics)
        refusal = refusal_of_song(problem, f"There is no preview: the song has {found}.")
        mended = "it with edit_song" if given.path else "the text"
        return refusal._replace(next_step=f"Mend {mended}, then call preview_song again.")
    except WouldOverwrite as problem:
        way_round = _way_round(problem, given.output, workspace.roots)
        raise DescantError(f"{problem}. {way_round}") from None
    reply = reply_of(done, None if done.sound or done.pictures else given.output)
    return reply._replace(meta=meta_for_view(done, workspace.roots))


def _way_round(problem: WouldOverwrite, output: str | None, roots: Roots) -> str:
    """What to send when someone's file stands at `output`, or at the sound's usual place."""
    if not output:
        return 'Send another `output`, such as "take-2.mp3"'
    path = roots.resolve(output, PREVIEW_SUFFIXES)
    if str(problem).startswith(str(path)):
        other = path.with_stem(f"{path.stem}-2")
        return f'Send another `output`, such as "{other}"'
    return 'Send audio="none" for the picture alone'


TOOLS = (_preview,)

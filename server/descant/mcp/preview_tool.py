"""The tool that shows, sings and criticises a song."""

from typing import Annotated, Any, Literal

from pydantic import Field

from descant.actions.check import SongHasErrors
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.requests import ExcerptOptions
from descant.mcp.sent_song import TextOrPath
from descant.mcp.song_replies import (
    for_a_tool,
    refusal_of_song,
)
from descant.mcp.tool import (
    PROJECT,
    SONG,
    Media,
    Reply,
    ShortText,
    Workspace,
    tool,
)
from descant.source.diagnostics import DescantError, tally

_CLIP_SECONDS = 20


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
    'sung audio. bars is like "9-16"; audio="clip" also returns 20 s.',
)
def _preview(workspace: Workspace, given: PreviewSong) -> Reply:
    from descant.actions.preview.advice import critique_as_data, critique_in_words
    from descant.actions.preview.review import SoundRequest, review

    song, request = given.song(workspace, suffixes=(*SONG, *PROJECT)), None
    if given.audio != "none":
        seconds = _CLIP_SECONDS if given.audio == "clip" else 0
        request = SoundRequest(workspace.roots.resolve, given.output, given.band, seconds)
    try:
        done = review(song, given.excerpt(), request, workspace.progress)
    except SongHasErrors as problem:
        found = tally(problem.checked.analysis.diagnostics)
        return refusal_of_song(problem, f"There is no preview: the song has {found}.")
    except WouldOverwrite as problem:
        raise DescantError(f'{problem}. Send another `output`, such as "take-2.mp3"') from None
    first, shown, last = done.bars_shown.start + 1, done.bars_shown.stop, done.bars_end
    more = f' For the rest, send bars="{shown + 1}-{last}".' if shown < last else ""
    roll = " ".join([f"The piano roll shows bars {first}-{shown}.{more}", *done.png.warnings])
    lines, media = [*for_a_tool(done.notices), roll], [Media(done.png.data, "image/png")]
    data: dict[str, Any] = {"bars_shown": [first, shown], "audio": None}
    if sound := done.sound:
        heading = f"A guide to listen to, not the Synthesizer V voice ({sound.contents}):"
        lines += [heading, str(sound.path), *sound.notices]
        data.update(audio=str(sound.path), seconds=round(sound.seconds, 1), notices=sound.notices)
        if sound.clip:
            media.append(Media(sound.clip, "audio/mpeg"))
            if sound.seconds > _CLIP_SECONDS:
                lines.append(f"The clip is its first {_CLIP_SECONDS} seconds.")
    text = "\n".join([*lines, *critique_in_words(done.critique)])
    rest = "Send a `section`, `bars` or a `voice`."
    return Reply(text, data | critique_as_data(done.critique), rest=rest, media=media)


TOOLS = (_preview,)

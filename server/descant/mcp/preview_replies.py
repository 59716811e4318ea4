"""What preview_song says of a review, as text and as data."""

from typing import TYPE_CHECKING, Any

from descant.actions.preview.advice import critique_as_data, critique_in_words
from descant.advice.critique import Critique
from descant.mcp.song_replies import for_a_tool
from descant.mcp.tool import PAGE_CHARACTERS, Media, Reply, size_in_reply

if TYPE_CHECKING:
    from descant.actions.preview.review import Review

CLIP_SECONDS = 20
# Of one advice's bars and voices, where all of them would pass the cap.
_MOST_PLACES = 12
_NARROWER = "Send preview_song a `section`, `bars` or a `voice`."


def reply_of(done: "Review", unwritten: str | None) -> Reply:
    """The reply. `unwritten` is the notice of an `output` that was passed over, if one was."""
    first, shown, last = done.bars_shown.start + 1, done.bars_shown.stop, done.bars_end
    summary = f"The piano roll shows bars {first}-{shown}" + (
        f", and not {shown + 1}-{last}." if shown < last else "."
    )
    notices = for_a_tool([*done.notices, *_about_the_sound(done, unwritten)])
    data: dict[str, Any] = {
        "bars_shown": [first, shown],
        "bars_left_out": [shown + 1, last] if shown < last else None,
        "audio": None,
        "pictures": [
            {"path": str(each.path), "bars": [each.bars.start + 1, each.bars.stop]}
            for each in done.pictures
        ],
        "notices": notices,
        "warnings": for_a_tool(done.warnings),
    }
    files, media = [], [Media(done.png, "image/png")]
    if (sound := done.sound) and sound.path:
        guide = f"A guide to listen to, not the Synthesizer V voice ({sound.contents})"
        files += [f"{guide}:", str(sound.path)]
        data.update(audio=str(sound.path), seconds=round(sound.seconds, 1), about_audio=guide)
        if sound.clip:
            media.append(Media(sound.clip, "audio/mpeg"))
    for picture in data["pictures"]:
        files += ["The roll of bars {}-{} is saved as:".format(*picture["bars"]), picture["path"]]
    data |= _critique_within(done.critique, PAGE_CHARACTERS - size_in_reply(data))
    lines = [summary, *data["warnings"], *files, *notices, *critique_in_words(done.critique)]
    return Reply("\n".join(lines), data, rest=_NARROWER, media=media, next_step=_next_step(done))


def _about_the_sound(done: "Review", unwritten: str | None) -> list[str]:
    notices = [*done.sound.notices] if done.sound else []
    if done.sound and done.sound.clip and done.sound.seconds > CLIP_SECONDS:
        notices.append(f"The clip is its first {CLIP_SECONDS} seconds.")
    if unwritten:
        notices.append(unwritten)
    return notices


def _next_step(done: "Review") -> str:
    steps = []
    if (shown := done.bars_shown.stop) < done.bars_end:
        bars = f'bars="{shown + 1}-{done.bars_end}"'
        steps.append(
            f"To see the rest, call preview_song again and send {bars}, with no `section`."
        )
    if not done.pictures:
        steps.append('No picture is saved: for a file, send preview_song output="roll.png".')
    if done.critique.advice:
        steps.append("Advice is optional: to take any, change the song and preview it again.")
    return " ".join(steps) or "Tell the user where the files are."


def _critique_within(critique: Critique, room: int) -> dict[str, Any]:
    """The critique as data of at most `room` characters, with counts of whatever is left out."""
    data = critique_as_data(critique)
    if size_in_reply(data) > room:
        for advice in data["advice"]:
            for field in ("bars", "voices"):
                if more := advice[field][_MOST_PLACES:]:
                    advice[field] = advice[field][:_MOST_PLACES]
                    advice[f"{field}_left_out"] = len(more)
    for field in ("contrast", "ranges", "advice"):
        while data[field] and size_in_reply(data) > room:
            data[field] = data[field][:-1]
    data["advice_left_out"] += len(critique.advice) - len(data["advice"])
    for field, whole in (("ranges", critique.ranges), ("contrast", critique.sections)):
        if more := whole[len(data[field]) :]:
            data[f"{field}_left_out"] = len(more)
    if critique.left_out or data != critique_as_data(critique):
        data["for_the_rest"] = _NARROWER
    return data

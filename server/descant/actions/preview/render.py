"""Makes the bytes of a preview's file, and refuses a place where they would do harm."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.picture import Drawn, draw_png, draw_svg, picture_of
from descant.actions.preview.speech import prepare_singers
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.requests import Listener, MixOptions
from descant.host import paths
from descant.host.outputs import Output
from descant.merge.state import BAND_ENDING
from descant.pictures.shapes import Picture
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, minutes

if TYPE_CHECKING:
    from descant.actions.preview.sound import Mix


class Rendered(NamedTuple):
    data: bytes
    # A few words on what the file holds.
    contents: str


class Renderer:
    """Gives an excerpt in each kind of preview."""

    def __init__(
        self, preview: Preview, excerpt: Excerpt, options: MixOptions, listener: Listener
    ) -> None:
        self._preview, self._excerpt = preview, excerpt
        self._options, self._listener = options, listener

    def sound(self, suffix: str) -> Rendered:
        mix, data = self._mixed(suffix)
        return Rendered(data, sound_in_words(mix))

    def png(self) -> Rendered:
        picture = self._picture()
        return self._of_drawing(picture, draw_png(picture))

    def svg(self) -> Rendered:
        picture = self._picture()
        return self._of_drawing(picture, draw_svg(picture))

    def page(self) -> Rendered:
        """The picture and the sound in one HTML file."""
        from descant.pictures.page import Recording, as_page

        picture = self._picture()
        # MP3 is the one small format that every browser plays.
        mix, sound = self._mixed(".mp3")
        page = as_page(picture, Recording(sound, "audio/mpeg", mix.start_seconds)).encode()
        size = f"{len(page) / 1e6:.1f} MB"
        return Rendered(page, f"{count(len(picture.bars), 'bar')}, {minutes(mix.seconds)}, {size}")

    def _picture(self) -> Picture:
        return picture_of(self._preview.score, self._excerpt, text=self._preview.text)

    def _of_drawing(self, picture: Picture, drawn: Drawn) -> Rendered:
        for warning in drawn.warnings:
            self._listener.notice(warning)
        contents = f"{count(len(picture.bars), 'bar')}, {count(len(picture.notes), 'note')}"
        return Rendered(drawn.data, contents)

    def _mixed(self, suffix: str) -> tuple["Mix", bytes]:
        # An engine loads while this process imports NumPy and starts on the band.
        prepare_singers(self._preview.score, self._excerpt, self._options, self._listener)
        from descant.actions.preview.sound import Mix
        from descant.audio.file_formats import encoded

        mix = Mix(self._preview, self._excerpt, self._options)
        data = encoded(mix.blocks(self._listener.progress), suffix)
        for notice in mix.notices:
            self._listener.notice(notice)
        return mix, data


def sound_in_words(mix: "Mix") -> str:
    """The length of a sound that has been made, and who sang it."""
    singers = f", sung with {listed(mix.sung_by)}" if mix.sung_by else ""
    return f"{minutes(mix.seconds)}{singers}"


def output_for(preview: Preview, path: Path, *, force: bool = False) -> Output:
    """The file that a preview may be saved in.

    Someone else's file is refused unless `force` is set. The song's own files always are.
    """
    # A recording that is missing now would be this preview the next time.
    if any(paths.are_one_file(path, found.path) for found in preview.recordings):
        raise DescantError(f"{path} is a recording that the song uses. Choose another name")
    if paths.are_one_file(path, preview.path):
        raise DescantError(f"{path} is the song itself. Choose another name")
    if path.name.casefold().endswith(BAND_ENDING):
        raise DescantError(f"a name that ends in {BAND_ENDING} is for a project's band")
    output = Output(path)
    if output.is_foreign and not force:
        raise WouldOverwrite(output.why_foreign)
    return output

"""Makes and changes a project directly, with no song behind it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from descant.actions.building import WouldOverwrite
from descant.host import files
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.singers.catalogue import Singer, default_name, nearest_name
from descant.source.file_names import as_file_name
from descant.source.wording import did_you_mean, listed, quoted
from descant.svp import document, shapes
from descant.svp.shapes import Json


def create_project(
    path: Path, bpm: float, singer: Singer, language: str, *, overwrite: bool = False
) -> Path | None:
    """One empty track in 4/4. Returns the backup of what it replaced, if anything."""
    time = {
        "meter": [{"index": 0, "numerator": 4, "denominator": 4}],
        "tempo": [{"position": 0, "bpm": float(bpm)}],
    }
    project = shapes.project(time, [empty_track("lead", 0, singer, language)], path.stem)
    with locked(path, create=True), files.explained(f"write {path}"):
        if path.exists() and not overwrite:
            raise WouldOverwrite(f"{path} exists already")
        old = files.read(path, document.MAX_PROJECT_BYTES) if path.exists() else None
        backup = None if old is None else back_up(path, old)
        files.save(path, document.dump(project))
    return backup


def empty_track(name: str, order: int, singer: Singer, language: str) -> Json:
    track = shapes.track(name, order, shapes.stable_id(f"voice {name}"))
    track["renderEnabled"] = True
    track["mainRef"]["database"] = shapes.database(singer, language)
    return track


def singer_warnings(singer: Singer, language: str) -> list[str]:
    if not singer.is_known:
        return [
            f"{quoted(singer.name)} is not a singer that Descant knows. Unless the name is exact, "
            f"a placeholder tone will sing.{did_you_mean(nearest_name(singer.name))}"
        ]
    if not singer.sings(language):
        others = listed(
            [quoted(name) for name in dict.fromkeys(("Kasane Teto", default_name(language)))], "or"
        )
        return [f"{singer.name} sings only {singer.language}. For {language}, choose {others}."]
    return []


@contextmanager
def changing(path: Path) -> Iterator[Json]:
    """The project to change in place. It is saved at the end, unless an error is raised."""
    with locked(path):
        before = files.read(path, document.MAX_PROJECT_BYTES)
        project = document.load(before)
        yield project
        files.save(path, document.dump_over(project, before))


def set_render_filename(path: Path, filename: str) -> str:
    """Returns the name as stored: Studio adds the extension, and takes no folder here."""
    stem, _, extension = filename.rpartition(".")
    name = as_file_name(stem if extension.lower() in ("wav", "flac") else filename)
    with changing(path) as project:
        project["renderConfig"] = {**document.field(project, "renderConfig", {}), "filename": name}
    return name

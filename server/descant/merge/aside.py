"""What a build took out of a project, in the form in which it is kept until it is wanted again."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from descant.merge.excerpts import Excerpt
from descant.merge.history import Word
from descant.merge.state import Place, Points, points_from, sung_from
from descant.svp.shapes import Json


class Row(NamedTuple):
    # The voice's key, or None for a track that the text does not know.
    voice: str | None
    track: str
    excerpt: Excerpt
    # One for each note.
    places: Sequence[Place]
    # The numbers of the notes that the text never had, and the id of their track's main group.
    extras: Sequence[int] = ()
    track_id: str = ""


class DrawnTempo(NamedTuple):
    """The tempos that the project had in some bars, and the text did not."""

    start: int
    length: int
    place: Place
    # Counted from the start.
    steps: Points


class Shell(NamedTuple):
    """A track without its notes and curves: its singer, mixer, effects and colour."""

    key: str
    # What the text said of it.
    facts: Json
    data: Json
    position: int
    version: int


class Cut(NamedTuple):
    """All that one build removed."""

    rows: Sequence[Row] = ()
    shells: Sequence[Shell] = ()
    tempos: Sequence[DrawnTempo] = ()

    def as_project(self) -> Json:
        """A track for each row and each shell, so that any reader of projects can look into it."""
        tracks, library = [shell.data for shell in self.shells], list[Json]()
        for _, name, excerpt, *_ in self.rows:
            track: Json = {"name": name, "mainGroup": excerpt.group}
            if excerpt.settings is not None:
                group_id = str(len(library))
                library.append({**excerpt.group, "uuid": group_id})
                reference = {**excerpt.settings, "groupID": group_id}
                track |= {"mainGroup": excerpt.inherited, "groups": [reference]}
            tracks.append(track)
        return {"tracks": tracks, "library": library}


class Aside(NamedTuple):
    """What earlier builds set aside."""

    # By name, the newest first. Few builds need them, so they are read only when asked for.
    cuts: Callable[[], Mapping[str, Cut]] = dict
    # By a cut's name: the rows and notes that have gone back into the project.
    returned: Mapping[str, Sequence[tuple[int, int]]] = MappingProxyType({})
    words: Sequence[Word] = ()


def cut_as_json(cut: Cut) -> Json:
    rows = [{**row._asdict(), "excerpt": row.excerpt._asdict()} for row in cut.rows]
    shells = [shell._asdict() for shell in cut.shells]
    return {"rows": rows, "shells": shells, "tempos": cut.tempos}


def cut_from(data: Json) -> Cut:
    rows = []
    for row in data["rows"]:
        stored = row["excerpt"]
        excerpt = Excerpt(**stored)._replace(
            written=[sung_from(note) for note in stored["written"]],
            text_curves={name: points_from(each) for name, each in stored["text_curves"].items()},
        )
        places = [Place(*at) for at in row["places"]]
        rows.append(Row(**row)._replace(excerpt=excerpt, places=places))
    tempos = [
        DrawnTempo(start, length, Place(*place), points_from(steps))
        for start, length, place, steps in data["tempos"]
    ]
    return Cut(rows, [Shell(**shell) for shell in data["shells"]], tempos)

"""Tags a project's notes, and reads the tags back, as plain JSON.

A tag is a note's number. It stands in the note's attributes, in a point of the pitch curve over the
note, and in Studio 2 in a pitch control too.
"""

import json
from bisect import bisect_left
from typing import NamedTuple

from support.projects import BEAT

OWN_TRACK = "the user's own"
_SCALE = 8


class Held(NamedTuple):
    track: str
    onset: int
    end: int
    pitch: int
    word: str
    data: dict
    group: dict
    reference: dict

    @property
    def tag(self):
        return self.data.get("attributes", {}).get("tag")

    @property
    def spot(self):
        """Where in its group its point and its control stand. An edge may give way a little."""
        return self.data["onset"] + self.data["attributes"]["tag at"]

    def has_its_bump(self):
        points = self.group["parameters"]["pitchDelta"]["points"]
        # A copy may be shorter than its original, and a level curve needs no second point.
        is_shorter = self.data["duration"] <= self.data["attributes"]["tag at"]
        is_past_the_last = points and points[-2] <= self.spot and points[-1] == self.tag / _SCALE
        if is_shorter or is_past_the_last or set(points[1::2]) == {self.tag / _SCALE}:
            return True
        slack = 2 * BEAT // 8
        first = bisect_left(
            range(len(points) // 2), self.spot - slack, key=lambda at: points[2 * at]
        )
        for at in range(2 * first, len(points), 2):
            if points[at] > self.spot + slack:
                break
            inside = 0 <= points[at] - self.data["onset"] < self.data["duration"]
            if points[at + 1] == self.tag / _SCALE and inside:
                return True
        return False

    def has_its_control(self):
        attributes = self.data["attributes"]
        if not attributes["tag control"] or self.data["duration"] <= attributes["tag at"]:
            return True
        return any(
            control.get("tag") == self.tag
            and 0 <= control["pos"] - self.data["onset"] < self.data["duration"]
            for control in self.group.get("pitchControls", ())
        )


def notes_in(project):
    library = {group["uuid"]: group for group in project.get("library", ())}
    found = []
    for track in project["tracks"]:
        placed = [(library.get(each["groupID"], {}), each) for each in track.get("groups", ())]
        for group, reference in [(track["mainGroup"], track["mainRef"]), *placed]:
            begin = reference.get("blickAbsoluteBegin", 0)
            until = reference.get("blickAbsoluteEnd", -1)
            for note in group.get("notes", ()):
                onset = note["onset"] + reference["blickOffset"]
                end, pitch = onset + note["duration"], note["pitch"]
                if end > begin and (until < 0 or onset < until):
                    name, word = track["name"], note["lyrics"]
                    found.append(Held(name, onset, end, pitch, word, note, group, reference))
    return found


def unshare(project):
    """A group that stands in two places could not have a tag for each."""
    library, seen = {group["uuid"]: group for group in project["library"]}, set()
    for reference in (each for track in project["tracks"] for each in track["groups"]):
        if reference["groupID"] in seen:
            twin = json.loads(json.dumps(library[reference["groupID"]]))
            reference["groupID"] = twin["uuid"] = f"twin {len(project['library'])}"
            project["library"].append(twin)
        seen.add(reference["groupID"])


def tag(project, numbered):
    """`numbered` are pairs of a held note and its number. Any tag that it has is replaced."""
    by_group = {}
    for note, number in numbered:
        by_group.setdefault(id(note.group), []).append((note, number))
    for notes in by_group.values():
        group = notes[0][0].group
        curve = group["parameters"]["pitchDelta"]
        points = dict(zip(curve["points"][::2], curve["points"][1::2], strict=True))
        for note, number in notes:
            data, has_control = note.data, project["version"] >= 182 and number % 3 == 0
            inside = range(data["onset"], data["onset"] + data["duration"])
            if note.tag is not None:
                old = note.tag / _SCALE
                points = {x: y for x, y in points.items() if not (y == old and x in inside)}
                controls = group.get("pitchControls", [])
                controls[:] = [c for c in controls if not ("tag" in c and c["pos"] in inside)]
            at = min(data["duration"] // 2, BEAT // 4)
            marks = {"tag": number, "tag at": at, "tag control": has_control, "edit": None}
            data["attributes"] = {**data.get("attributes", {}), **marks}
            points[note.spot] = number / _SCALE
            if has_control:
                control = {"pos": note.spot, "pitch": note.pitch, "type": "point", "tag": number}
                group.setdefault("pitchControls", []).append({**control, "id": str(number)})
        curve["points"] = [each for point in sorted(points.items()) for each in point]


def add_own_track(project, notes):
    """`notes` are pairs of a beat and a number."""
    model = next(t for t in project["tracks"] if not t["mainRef"].get("isInstrumental"))
    rows = [
        {"onset": int(beat * BEAT), "duration": BEAT // 2, "pitch": 50, "lyrics": f"own{number}"}
        for beat, number in notes
    ]
    curves = {"pitchDelta": {"mode": "cubic", "points": []}}
    group = {"name": "main", "uuid": "own", "parameters": curves, "notes": rows}
    reference = {"groupID": "own", "blickOffset": 0, "pitchOffset": 0}
    track = {"name": OWN_TRACK, "mainGroup": group, "mainRef": reference, "groups": []}
    project["tracks"].append({**track, "mixer": dict(model["mixer"])})
    held = [note for note in notes_in(project) if note.track == OWN_TRACK]
    tag(project, zip(held, (number for _, number in notes), strict=True))

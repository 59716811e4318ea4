"""Synthesizer V projects: written from a score, read back, and edited in place.

- `document` turns bytes into JSON and back, and `blicks` converts times.
- `shapes` has the JSON of each new part of a project, and `versions` fits a part to the version of
  an existing one.
- `writer` makes a new project of a score. Its notes wait in columns until they are saved.
- `reader` gives views of a project's JSON. `importing` makes them into music for a song's text.
- `editor` changes notes and groups in that JSON, so that keys which Descant does not know survive.
"""

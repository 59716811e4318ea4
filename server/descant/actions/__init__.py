"""What a user can do. A front end converts in, calls one of these, and converts out.

An action takes paths, and owns its lock, its reading and its saving. It refuses with a
`DescantError`, and prints nothing.

- A song's text: `check`, `fix`, `mend`, `edit_song`, `undo`, `save_as`, and `new_song/`.
- From a song to a file: `export` writes any format in `output_formats`, `build` writes the
  project, and `watch` does so after each save.
- From a file to a song: `import_song` and `pull`.
- A project with no song behind it: `edit_project`, and `edit_time` for its tempo and meter.
- What the user has: `library` pairs songs with projects, and `standing` says which is ahead.
- Looking and listening: `inspect`, `versions`, `styles`, `doctor`, and `preview/`.
- Singers: `singer_search` finds them on this machine, `singers` lists them and sets a default,
  `own_singers` are those of the configuration, and `mode_names` checks a text's vocal modes.

They share `read`, which finds and reads whatever can stand for a song, `requests`, which holds what
a front end hands them, the user's `config`, and `project/`, which keeps a project and its records
in step with a song.
"""

"""Serves the live roll to a browser on this machine.

`server` answers for one song, behind `guard`, and `host.js` is the page's end of it. The song is an
editor's document, or a file that `song_file` reads and saves.
"""

"""A new song, from an example (`starter`), plain lyrics (`from_lyrics`) or a request (`steps`).

A request says as much or as little as its writer has decided. `fields` and `sections` read it, and
give `problems` for what can't be used. `questions` asks for what is missing. `notation` writes the
request as text, `drafts` fills its gaps with chords and a tune, and `save` finds it a home.
"""

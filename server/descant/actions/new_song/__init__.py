"""A new song, from an example (`starter`), a request (`steps`) or plain lyrics (`drafts`).

A request says as much or as little as its writer has decided. `fields` and `sections` read it, and
`questions` asks for what is missing. `notation` writes it as text, and `drafts` fills its gaps with
chords and a tune. `mood_use` tells what came of its mood.
"""

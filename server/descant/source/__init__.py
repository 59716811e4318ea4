"""Text and what is said about it. This is the lowest layer, and knows no music.

`encoding` turns bytes into text, and `text` has its spans, edits and lines. A problem is a value
from `diagnostics`, with a code from `codes`, which `render` shows to people or programs. `wording`
and `display` help to write messages. `limits` bounds a song's size, `file_names` makes a title
safe as a file's name, and `grouping` sorts things of any kind into rows and groups.
"""

"""The MCP server: checked arguments in, one action, and a short reply out.

`server` speaks the protocol, and `calls` lists the tools and runs one. `tool` says what a tool is.
`song_builder` and the modules whose names end in `tool` or `tools` hold the tools, `sent_song` what
several of them take, and `song_replies` what several of them say. `teaching` holds the
instructions, pages and prompts.
"""

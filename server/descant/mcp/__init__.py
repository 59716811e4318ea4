"""The MCP server: checked arguments in, one action, and a short reply out.

`server` speaks the protocol. `tool` says what a tool is, `listing` describes one to a client, and
`calls` runs one, with `argument_errors` before it and `reply_forms` after. `teaching` holds the
instructions, pages and prompts. `apps` serves the view that plays a preview in a chat, to the
clients that `apps_clients` picks.

`song_builder` and the modules whose names end in `tool` or `tools` hold the tools. `sent_song` and
`sent_files` take what several of them are sent, and the modules whose names end in `replies` or
`refusals` word what they say. `named_calls` writes out the calls that replies name, and `pages`
cuts a list to fit a reply.
"""

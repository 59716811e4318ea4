"""The MCP server: checked arguments in, one action, and a short reply out.

`server` speaks the protocol. `tool` says what a tool is, `listing` describes one to a client, and
`calls` runs one, with `argument_errors` before it and `reply_forms` after. `song_builder` and the
modules whose names end in `tool` or `tools` hold the tools, `sent_song` what several of them take,
and `song_replies` what several of them say. `teaching` holds the instructions, pages and prompts.
`edit_replies` and `edit_refusals` speak for `edit_tool`, and `mending_replies` for `fix=true`.
`named_calls` writes out the calls that replies name, and `pages` cuts a list to fit a reply.
`apps` serves the view that plays a preview in a chat, to the clients that `apps_clients` picks.
"""

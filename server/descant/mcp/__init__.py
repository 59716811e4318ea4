"""The MCP server: checked arguments in, one action, and a short reply out.

`server` speaks the protocol, and `calls` lists the tools and runs one. `tool` says what a tool is.
`song_tools`, `song_builder`, `import_tools` and `project_tools` hold the tools, and `song_replies`
what several of them say. `teaching` holds the instructions, pages and prompts.
"""

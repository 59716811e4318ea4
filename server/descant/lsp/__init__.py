"""The language server: the protocol's types in, one call to `ide` or an action, and its types out.

`serving` is the loop, which reads ahead through `inbox` so that a burst of edits is answered once.
`server` holds the settings and the open `documents`, and `lifecycle` keeps them current.
`features`, `navigation`, `code_actions`, `commands`, `playback` and `roll` answer requests.
`positions`, `semantic_tokens` and `to_lsp` convert.
"""

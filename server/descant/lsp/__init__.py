"""The language server: the protocol's types in, one call to `ide` or an action, and its types out.

`serving` is the loop, which reads ahead so that a burst of edits is answered once. `server` holds
the settings and the open documents, and `lifecycle` keeps them current. `features`,
`code_actions`, `commands` and `previews` answer requests. `positions` and `to_lsp` convert.
`live` answers the roll in a panel, and `browser` serves it to a browser.
`ahead` watches each song's project, `ahead_marks` and `ahead_offers` show what it finds, and
`pulling` writes that into the text. `files` imports, exports, compares and restores.
"""

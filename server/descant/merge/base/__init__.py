"""Finds the state that a merge starts from: the base, as the project has it.

`starting_point` links the base's parts to tracks. `shared_edits` adds to the base the text's edits
that the project has already, and `joined_form` deals with a project that moved bars by itself.
`anchors` makes a base where no record gives one.
"""

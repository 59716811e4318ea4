"""Piano rolls: one layout of a score, drawn as SVG, as PNG, or in a page that plays.

`wrapping` says where rows end, and a `passage` what each holds. `layout` stacks them into a
picture. `separate_rows` writes each alone for a page, and `editing_layout` frames them with room
for new notes. `backdrop`, `notes` and their `signs` fill a row, with `tempos` above, and below it
the `lanes` of the curves that `expression` works out. They draw the plain boxes, lines and texts of
`shapes`, measured by `lettering`.

A shape names an ink, and `palette` gives each ink its colour. `svg` and `png` write the finished
`Picture` out, and `page` puts it in a page that plays. `mountRoll` in `web/` joins a roll to its
sound, in that page and in any other, and `mountLive` is the roll that can be edited. `scripts`
joins their modules.
"""

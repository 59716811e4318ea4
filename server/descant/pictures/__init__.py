"""Piano rolls: one layout of a score, drawn as SVG, as PNG, or in a page that plays.

`layout` is the way in. It wraps the bars into rows, which `backdrop`, `notes` and their `signs`
fill, with `tempos` above and `lanes` below. They draw the plain boxes, lines and texts of `shapes`,
measured by `lettering`. A shape names an ink, and `palette` gives each ink its colour. `svg` and
`png` write the finished `Picture` out, and `page` puts it in a page that plays. `mountRoll` in
`web/` joins a roll to its sound, in that page and in any other, and `mountLive` is the roll that
can be edited. `scripts` joins their modules.
"""

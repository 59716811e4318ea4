"""Piano rolls: one layout of a score, drawn as SVG, as PNG, or in a page that plays.

`layout` is the way in, and makes a `Picture` of the plain boxes and texts in `shapes`. It has
`rows` wrap the bars, and `backdrop` and `notes` fill each row, with text measured by `lettering`.
A shape names an ink, and `palette` gives each ink its colour in a theme.

`svg`, `png` (with `fonts`) and `page` each write a `Picture` out.
"""

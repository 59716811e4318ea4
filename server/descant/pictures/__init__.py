"""Piano rolls: one layout of a score, drawn as SVG, as PNG, or in a page that plays.

`layout` is the way in. It wraps the bars into rows, which `backdrop` and `notes` fill with the
plain boxes and texts of `shapes`, measured by `lettering`. A shape names an ink, and `palette`
gives each ink its colour. `svg` and `png` write the finished `Picture` out.
"""

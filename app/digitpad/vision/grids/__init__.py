"""Finding ruled tables in a photo or a scan.

view      the picture made small and square, without its shadows
segments  thin dark pieces of line, and the meshes that they form
rules     pieces joined into whole rules, across gaps and along a bent page
lattice   which of those rules make a table
shading   the edges of shaded rows, which stand in for rules
borders   outer rows and columns that no line closes
merges    cells with no wall between them
writing   what the writing says about the lines
find      the whole way from a picture to its grids
"""

from digitpad.vision.grids.find import find_grids
from digitpad.vision.grids.grid import (
    Grid,
    GridCell,
    rectified,
    turned,
    turned_grids,
    with_dark_ink,
)

__all__ = [
    "Grid",
    "GridCell",
    "find_grids",
    "rectified",
    "turned",
    "turned_grids",
    "with_dark_ink",
]

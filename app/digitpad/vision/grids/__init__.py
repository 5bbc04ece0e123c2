"""Finding ruled tables in a photo or a scan.

segments  thin dark pieces of line, and the meshes that they form
rules     pieces joined into whole rules, across gaps and along a bent page
lattice   the rules that make a table, and its merged cells
find      the whole way from a picture to its grids
"""

from digitpad.vision.grids.find import find_grids
from digitpad.vision.grids.grid import Grid, GridCell, in_reading_order

__all__ = ["Grid", "GridCell", "find_grids", "in_reading_order"]

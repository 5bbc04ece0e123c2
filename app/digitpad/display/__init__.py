"""Results as pictures, for Jupyter. Each is a piece of HTML that loads nothing."""

import sys
from typing import Literal


def as_html(kind: Literal["prediction", "reading", "tables", "training"], result: object) -> str:
    from digitpad.display import drawing  # only a notebook needs it
    from digitpad.system.assets import render

    return render("notebook.html", kind=kind, result=result, draw=drawing).strip()


def in_notebook() -> bool:
    return "IPython" in sys.modules

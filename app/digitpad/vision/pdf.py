"""Drawing the pages of a PDF as a viewer shows them, with form fields and pen annotations."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import pypdfium2 as pdfium
from PIL import Image

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision.arrays import MAX_PIXELS, MAX_SIDE, too_large

POINTS_PER_INCH = 72
DOTS_PER_INCH = 200  # a fine pen's line is two or three pixels wide
MAX_RENDERED_PIXELS = 16_000_000  # A4 at 400 dots an inch; a larger page is drawn smaller
MAX_PARTS = 100_000  # a form has a few thousand; each takes time to draw, under the lock
MAX_COATS = 1_000  # times that their boxes may cover the page; each coat takes milliseconds

PDFIUM_LOCK = threading.Lock()  # PDFium allows one call at a time, even on different documents


def page_frames(stream: BinaryIO, most: int) -> list[int]:
    with open_document(stream) as document:
        return list(range(min(len(document), most)))


def count_pixels(stream: BinaryIO, frame: int) -> int:
    """Those that are drawn, or those of the page's largest picture if they are more."""
    with open_document(stream) as document, closing(document[frame]) as page:
        drawn: float = math.prod(page.get_size()) * scale_for(page) ** 2
        return max([round(drawn), *map(pixels_in, pictures_on(page))])


def render(stream: BinaryIO, frame: int) -> Image.Image:
    with open_document(stream) as document, closing(document[frame]) as page:
        if any(pixels_in(picture) > MAX_PIXELS for picture in pictures_on(page)):
            raise too_large()
        with closing(page.render(scale_for(page))) as bitmap:
            image: Image.Image = bitmap.to_pil()
            return image


@contextmanager
def open_document(stream: BinaryIO) -> Iterator[Any]:
    """Close all that comes from the document, or the collector would do so outside the lock."""
    with PDFIUM_LOCK:
        try:
            with closing(pdfium.PdfDocument(stream)) as document:
                if document.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
                    raise DigitpadError("the PDF is an XFA form: print it to an ordinary PDF first")
                document.init_forms()
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise DigitpadError("the PDF needs a password: save a copy without one") from error
            raise DigitpadError("the PDF is damaged or cut short") from error


def scale_for(page: Any) -> float:
    """Pixels to a point. A page that is nothing but a scan keeps the scan's own pixels."""
    scale = DOTS_PER_INCH / POINTS_PER_INCH
    parts = pdfium.raw.FPDFPage_CountObjects(page) + pdfium.raw.FPDFPage_GetAnnotCount(page)
    if parts == 1 and (scans := list(pictures_on(page, depth=1))):
        left, bottom, right, top = scans[0].get_bounds()
        scale = math.sqrt(pixels_in(scans[0]) / max((right - left) * (top - bottom), 1)) or scale
    width, height = page.get_size()
    most: float = min(
        math.sqrt(MAX_RENDERED_PIXELS / (width * height)), MAX_SIDE / max(width, height)
    )
    return min(scale, most) * (1 - 1e-6)  # sizes are rounded up, and one more pixel would blur


def pictures_on(page: Any, depth: int = 15) -> Iterator[Any]:
    """Refuses on the way a page that would take too long to draw."""
    (width, height), coats = page.get_size(), 0.0
    for count, part in enumerate(page.get_objects(max_depth=depth), 1):
        if count > MAX_PARTS:
            raise TooLarge(f"the PDF's page is over the limit of {MAX_PARTS:,} shapes and texts")
        left, bottom, right, top = part.get_bounds()
        coats += min((right - left) / width, 1) * min((top - bottom) / height, 1)
        if coats > MAX_COATS:
            raise TooLarge(f"the PDF's shapes cover its page over the limit of {MAX_COATS:,} times")
        if part.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE:
            yield part


def pixels_in(picture: Any) -> int:
    pixels: int = math.prod(picture.get_px_size())
    return pixels

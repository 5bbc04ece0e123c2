import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image, TiffImagePlugin

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision import documents, pdf
from digitpad.vision.decode import MAX_PIXELS, decode
from digitpad.vision.documents import count_pixels, pages_of, select_page
from tests.pictures import image, ink_of, painted, placed

KINDS = pytest.mark.parametrize("kind", ["PDF", "TIFF"])


def scans(texts):
    return [image(painted(placed(ink_of(text), (200, 300)))) for text in texts]


def document(kind, texts, **options):
    first, *rest = scans(texts)
    file = io.BytesIO()
    first.save(file, kind, save_all=True, append_images=rest, **options)
    return file.getvalue()


def one_page_pdf(page="/MediaBox [0 0 144 144]", catalogue="", extra="null"):
    """`extra` is object 4. A reader finds the objects without their table of offsets."""
    return f"""%PDF-1.7
1 0 obj << /Type /Catalog /Pages 2 0 R {catalogue} >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R {page} >> endobj
4 0 obj {extra} endobj
trailer << /Root 1 0 R >>
%%EOF""".encode()


@KINDS
def test_each_page_is_a_source_with_a_name(kind, best, tmp_path):
    path = tmp_path / "scan"
    path.write_bytes(document(kind, "372"))
    pages = pickle.loads(pickle.dumps(pages_of(path)))
    assert [str(page) for page in pages] == [f"{path}#page={number}" for number in (1, 2, 3)]
    assert [best.classify(page).digit for page in pages] == [3, 7, 2]
    assert best.classify(select_page(path, 2)).digit == 7
    assert (count_pixels(pages[0]), count_pixels(path)) == (60_000, 180_000)


@KINDS
def test_one_page_needs_no_number(kind, best, tmp_path):
    path = tmp_path / "scan"
    path.write_bytes(document(kind, "3"))
    assert best.classify(path).digit == 3
    assert list(map(str, pages_of(path))) == [str(path)]


@KINDS
def test_the_first_of_several_pages_is_never_taken_in_silence(kind, best):
    with pytest.raises(DigitpadError, match="has 3 pages"):
        best.classify(document(kind, "372"))
    for number in (0, 4):
        with pytest.raises(DigitpadError, match=f"no page {number}: the document has 3 pages"):
            select_page(document(kind, "372"), number)


@KINDS
def test_too_many_pages_are_refused(kind, monkeypatch):
    monkeypatch.setattr(documents, "MAX_PAGES", 2)
    assert len(pages_of(document(kind, "37"))) == 2
    with pytest.raises(TooLarge, match="limit of 2 pages"):
        pages_of(document(kind, "372"))


def test_a_tiffs_thumbnail_is_no_page(best):
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as tiff:
        for scan, is_thumbnail in zip(scans("337"), (0, 1, 0), strict=True):
            scan.save(tiff, "TIFF", tiffinfo={ExifTags.Base.NewSubfileType: is_thumbnail})
            tiff.newFrame()
    assert [best.classify(page).digit for page in pages_of(file)] == [3, 7]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_tiff_cut_short_keeps_its_whole_pages_and_tells_of_the_rest(best):
    data = document("TIFF", "372", compression="tiff_lzw")
    first, *_, last = pages_of(data[: len(data) // 2])
    assert best.classify(first).digit == 3
    with pytest.raises(DigitpadError, match="damaged"):
        best.classify(last)


def test_a_pdf_cut_short_is_refused():
    with pytest.raises(DigitpadError, match="PDF is damaged"):
        pages_of(document("PDF", "37")[:500])


@pytest.mark.parametrize("resolution", [72, 300, 600])
def test_a_scan_in_a_pdf_keeps_its_own_pixels(resolution):
    pixels = decode(document("PDF", "3", resolution=resolution), MAX_PIXELS).pixels
    assert abs(pixels - np.asarray(scans("3")[0], float)).mean() < 0.5


def test_a_huge_page_is_drawn_smaller():
    huge = one_page_pdf("/MediaBox [0 0 900000 600000]")
    assert count_pixels(huge) == pytest.approx(pdf.MAX_RENDERED_PIXELS, rel=0.001)
    picture = decode(huge, 100_000)
    assert picture.width * picture.height == pytest.approx(pdf.MAX_RENDERED_PIXELS, rel=0.001)


def test_a_huge_picture_in_a_pdf_is_refused():
    file = io.BytesIO()
    Image.new("1", (9000, 9000)).save(file, "PDF")
    with pytest.raises(TooLarge, match="megapixels"):
        decode(file, 100_000)


def test_a_pen_annotation_shows(best):
    pen = """<< /Type /Annot /Subtype /Ink /Rect [30 20 110 130] /C [0 0 1] /BS << /W 5 >>
        /InkList [[45 115 100 115 62 30]] >>"""
    data = one_page_pdf("/MediaBox [0 0 144 144] /Annots [4 0 R]", extra=pen)
    assert best.classify(data).digit == 7


def test_a_filled_in_field_shows(best):
    field = """<< /Type /Annot /Subtype /Widget /FT /Tx /T (total) /V (3) /F 4 /P 3 0 R
        /Rect [30 20 130 130] /DA (/Helv 80 Tf 0 g) >>"""
    form = """/AcroForm << /Fields [4 0 R] /NeedAppearances true
        /DR << /Font << /Helv << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>"""
    data = one_page_pdf("/MediaBox [0 0 144 144] /Annots [4 0 R]", form, field)
    assert best.classify(data).digit == 3


def test_threads_may_read_pdfs_at_once(best):
    pages = pages_of(document("PDF", "372")) * 10
    with ThreadPoolExecutor(6) as pool:
        assert [answer.digit for answer in pool.map(best.classify, pages)] == [3, 7, 2] * 10


def squares(count, side=50):
    shapes = f"0 0 {side} {side} re f\n" * count
    stream = f"<< /Length {len(shapes)} >> stream\n{shapes}endstream"
    return one_page_pdf("/MediaBox [0 0 144 144] /Contents 4 0 R", extra=stream)


def test_a_page_that_is_painted_over_and_over_is_refused_before_it_is_drawn():
    assert decode(squares(1000, side=9999), MAX_PIXELS).pixels.max() == 0
    assert decode(squares(5000), MAX_PIXELS).pixels.min() == 0
    with pytest.raises(TooLarge, match="1,000 times"):
        decode(squares(1001, side=144), MAX_PIXELS)


def test_a_page_of_too_many_shapes_is_refused_before_it_is_drawn(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PARTS", 20)
    assert decode(squares(20), MAX_PIXELS).pixels.min() == 0
    with pytest.raises(TooLarge, match="20 shapes"):
        decode(squares(21), MAX_PIXELS)

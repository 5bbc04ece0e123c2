import io
import os

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision import documents
from digitpad.vision.decode import MAX_PIXELS, decode
from digitpad.vision.documents import count_pixels
from digitpad.vision.normalise import normalise
from tests.faults import little_memory, run_with
from tests.pictures import image, ink_of, painted, placed

INK = placed(ink_of("7"), (200, 300))
SEVEN = image(painted(INK)).convert("L")


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.copy().save(file, kind, **options)
    return file.getvalue()


def is_the_seven(source):
    return (
        np.corrcoef(normalise(source).picture.ravel(), normalise(SEVEN).picture.ravel())[0, 1]
        > 0.98
    )


@pytest.mark.parametrize(
    ("paper", "ink", "kind"),
    [
        (1, 0, np.float32),
        (1, -1, np.float32),
        (0, -1, np.float32),
        (-200, -900, np.float32),
        (20_000, -20_000, np.int32),
        (-20_000, 20_000, np.int32),
        (4000, 100, np.uint16),
        (100, -100, np.int8),
        (900, -900, np.int16),
        (4e9, 0, np.uint32),
        (1, 0, np.float64),
    ],
)
@pytest.mark.parametrize("channels", [1, 3])
def test_deep_tiffs_are_read_whatever_their_range(paper, ink, kind, channels):
    values = np.dstack([(paper + INK * (ink - paper)).astype(kind)] * channels)
    assert is_the_seven(cv2.imencode(".tif", values)[1].tobytes())


@pytest.mark.parametrize("orientation", [3, 6])
def test_a_deep_tiff_comes_upright(orientation):
    turn = {"tiffinfo": {ExifTags.Base.Orientation: orientation}}
    deep, plain = (decode(saved(SEVEN.convert(mode), "TIFF", **turn), 10**6) for mode in "FL")
    assert np.array_equal(deep.pixels > 100, plain.pixels > 98)


def test_pixels_without_a_value_are_paper():
    values = (1 - INK).astype(np.float32)
    values[20:180, 20:40] = np.nan
    assert is_the_seven(Image.fromarray(values))


def test_premultiplied_grey():
    ink = Image.merge("LA", [Image.new("L", SEVEN.size), image(255 * INK)])
    assert is_the_seven(ink.convert("La"))


@pytest.mark.parametrize("wrap", [bytearray, memoryview, io.BytesIO])
def test_bytes_in_any_wrapping(wrap):
    assert is_the_seven(wrap(saved(SEVEN)))


def test_a_buffer_that_was_just_written():
    buffer = io.BytesIO()
    SEVEN.copy().save(buffer, "PNG")
    assert is_the_seven(buffer)


def test_a_pipe_serves_for_the_second_look_that_a_small_digit_needs():
    data = saved(image(painted(placed(ink_of("7", 60), (1000, 1000)))))
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        assert np.array_equal(normalise(pipe).picture, normalise(data).picture)


def test_an_endless_stream_is_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_STREAM_BYTES", 10**6)
    with pytest.raises(TooLarge, match="limit of 1 MB"):
        normalise("/dev/zero")


@pytest.mark.parametrize(("source", "words"), [(None, "NoneType"), (io.StringIO("7"), "as text")])
def test_what_is_no_source_is_not_called_damaged(source, words):
    with pytest.raises(DigitpadError, match=words):
        normalise(source)


@pytest.mark.parametrize("chunk", ["zTXt", "iTXt", "iCCP"])
def test_a_png_with_megabytes_of_metadata(chunk):
    notes, bulk = PngInfo(), "a" * 2_000_000
    if chunk != "iCCP":
        (notes.add_text if chunk == "zTXt" else notes.add_itxt)("workflow", bulk, zip=True)
    data = saved(SEVEN, pnginfo=notes, icc_profile=bulk.encode() if chunk == "iCCP" else None)
    assert chunk.encode() in data
    assert is_the_seven(data)
    assert count_pixels(data) == 200 * 300


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(9))
def test_every_orientation_comes_upright(kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(SEVEN, kind, exif=exif)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert np.array_equal(decode(data, MAX_PIXELS).pixels, shown)
    assert decode(data, 1000)[1:] == shown.size


@pytest.mark.parametrize(
    ("kind", "options"),
    [("PNG", {"compress_level": 1}), ("JPEG", {"progressive": True}), ("WEBP", {"method": 0})],
)
def test_running_out_of_memory_is_not_called_damage(tmp_path, kind, options):
    path = tmp_path / "large"
    Image.new("RGB", (3000, 3000)).save(path, kind, **options)
    code = f"""
from PIL import Image
from digitpad.vision.decode import decode
Image.init()
{little_memory(20)}
decode({str(path)!r}, 100_000)"""
    assert "MemoryError" in run_with("", code).stderr.splitlines()[-1]

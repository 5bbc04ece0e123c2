"""Pictures and requests, good and bad, for loading a server. They need no data set."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass

import cv2
import httpx
import numpy as np

from digitpad.vision.strokes import draw
from samples import encode
from table_samples import printed_table

STROKES = {
    0: [(3, 0), (1, 1), (0, 4), (1, 8), (3, 9), (5, 8), (6, 4), (5, 1), (3, 0)],
    2: [(0, 2), (1, 0.4), (3, 0), (5, 1), (5, 3), (0, 9), (6, 9)],
    3: [(0, 0.5), (3, 0), (5, 2), (2, 4.3), (5, 5.5), (5.4, 7.5), (3, 9), (0, 8.4)],
    7: [(0, 0), (6, 0), (2, 9)],
}
JSON = "application/json"


def ink(digit: int, size: int = 200) -> np.ndarray:
    return draw([np.array(STROKES[digit], float)], size, size / 10)


def centred(picture: np.ndarray, height: int, width: int) -> np.ndarray:
    spare = height - picture.shape[0], width - picture.shape[1]
    return np.pad(picture, [(room // 2, room - room // 2) for room in spare])


def drawing(digit: int) -> np.ndarray:
    """28x28, as the page sends."""
    return centred(ink(digit, 18), 28, 28)


def scan(*digits: int) -> bytes:
    return encode(255 - np.hstack([centred(ink(digit), 280, 220) for digit in digits]))


def photo(digit: int, width: int = 4000, height: int = 3000) -> bytes:
    """A JPEG of unevenly lit paper, with enough grain to be as large as a phone's."""
    light = np.linspace(170, 225, 800)
    small = (light * (1 - centred(ink(digit, 300), 600, 800) / 320)).astype(np.uint8)
    pixels = cv2.resize(np.dstack([small] * 3), (width, height))
    grain = np.random.default_rng(0).integers(0, 14, (100, width, 1), np.uint8)
    for top in range(0, height, 100):
        pixels[top : top + 100] += grain[: height - top]
    return encode(pixels, "JPEG", quality=92)


def webp(digit: int, side: int) -> bytes:
    """Small to send, and the format that takes the most memory to decode."""
    pixels = cv2.resize(255 - centred(ink(digit), 400, 400), (side, side))
    return encode(pixels, "WEBP", lossless=True, method=0, quality=0)


def png_claiming(width: int, height: int) -> bytes:
    """A tiny file whose header states any size."""
    file = bytearray(encode(np.zeros((8, 8), np.uint8)))
    file[16:24] = struct.pack(">II", width, height)
    file[29:33] = struct.pack(">I", zlib.crc32(file[12:29]))
    return bytes(file)


def as_text(file: bytes) -> str:
    return base64.b64encode(file).decode()


@dataclass
class Call:
    """A request, with the status that it should get and the digits that it holds."""

    path: str
    body: bytes
    content_type: str = "application/octet-stream"
    status: int = 200
    text: str = ""

    def send(self, client: httpx.Client) -> httpx.Response:
        headers = {"Content-Type": self.content_type}
        return client.post(self.path, content=self.body, headers=headers)

    def outcome(self, client: httpx.Client) -> str:
        """`right`, or what went wrong."""
        try:
            response = self.send(client)
        except httpx.TransportError as error:
            return type(error).__name__
        if response.status_code != self.status:
            return f"status {response.status_code}"
        answer = response.json()
        if self.status != 200:
            return "right" if answer.get("detail") else "no detail"
        return "right" if text_in(answer) == self.text else "wrong answer"


def text_in(answer: dict) -> str:
    """What an answer comes to, whichever route gave it."""
    if "pages" in answer:
        tables = [table for page in answer["pages"] for table in page["tables"]]
        return " ".join(cell["text"] for table in tables for row in table["rows"] for cell in row)
    if "hand" in answer:
        return answer["model"]
    results = answer.get("results", [answer])
    said = answer.get("text") or answer.get("command")
    return said or "".join(str(result.get("digit")) for result in results)


def json_call(path: str, document: object, status: int = 200, text: str = "") -> Call:
    return Call(path, json.dumps(document).encode(), JSON, status, text)


def drawing_call(digit: int) -> Call:
    return json_call("/predict", {"pixels": drawing(digit).ravel().tolist()}, text=str(digit))


def good_calls() -> list[Call]:
    items = [{"pixels": drawing(digit).tolist()} for digit in STROKES]
    form = httpx.Request("POST", "/", files={"file": scan(2)})
    examples = [{"strokes": [stroke], "digit": digit} for digit, stroke in STROKES.items()]
    table = printed_table([["94", "85", "39"], ["27", "43", "72"], ["35", "24", "57"]])
    return [
        *map(drawing_call, STROKES),
        *(Call("/predict", scan(digit), text=str(digit)) for digit in STROKES),
        Call("/predict", form.read(), form.headers["Content-Type"], text="2"),
        json_call("/predict", {"image": as_text(scan(3))}, text="3"),
        json_call("/predict/batch", {"items": items * 10}, text="0237" * 10),
        Call("/read", scan(2, 0, 3, 7), text="2037"),
        Call("/explain", scan(7), text="7"),
        Call("/predict", photo(3), text="3"),
        Call("/tables", encode(table), text="94 85 39 27 43 72 35 24 57"),
        json_call("/teach", {"examples": examples}, text="best"),
        json_call("/train/plan", {"seed": 1}, text="digitpad train --seed 1 --out mine.npz"),
    ]


def bad_calls() -> list[Call]:
    return [
        Call("/predict", b"", status=400),
        Call("/predict", b'{"pixels": [NaN', JSON, 400),
        Call("/predict", b"[" * 1000, JSON, 400),
        Call("/predict", b"--edge\r\nContent-Disp", "multipart/form-data; boundary=edge", 400),
        Call("/predict?model=absent", scan(7), status=404),
        Call("/predict", png_claiming(20_000, 20_000), status=413),
        json_call("/predict/batch", {"items": [{}] * 5000}, 413),
        Call("/read", np.random.default_rng(0).bytes(200_000), status=415),
        Call("/explain", scan(7)[:300], status=422),
        json_call("/predict", {"pixels": [True] * 784}, 422),
        Call("/tables", scan(7)[:300], status=422),
        json_call("/teach", {"examples": [{"strokes": [STROKES[7]], "digit": 12}]}, 422),
        json_call("/train", {"name": "../outside"}, 422),
        json_call("/train", {"name": "vast", "hidden": [8192, 8192]}, 413),
    ]

"""img2table with RapidOCR. For each path on standard input, a line of JSON: the largest table."""

import json
import sys

import cv2
from img2table.document import Image
from img2table.ocr import RapidOCR

ocr = RapidOCR({"Global.log_level": "error"})
for line in sys.stdin:
    # At the full 12 megapixels it finds no table, so it gets what a user would give it.
    photo = cv2.imread(line.strip())
    small = cv2.resize(photo, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    tables = Image(cv2.imencode(".bmp", small)[1].tobytes(), detect_rotation=True).extract_tables(
        ocr
    )
    grids = [[[cell.value or "" for cell in row] for row in t.content.values()] for t in tables]
    print(json.dumps(max(grids, key=lambda rows: sum(map(len, rows)), default=[])), flush=True)

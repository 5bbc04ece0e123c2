"""RapidOCR's recogniser over a folder, in batches and on every core: rapidocr_cells.py FOLDER"""

import sys
from pathlib import Path

import cv2
from rapidocr import RapidOCR
from rapidocr.ch_ppocr_rec import TextRecInput

files = sorted(path for path in Path(sys.argv[1]).iterdir() if path.suffix != ".csv")
engine = RapidOCR(params={"Global.log_level": "error"})
engine(cv2.imread(str(files[0])), use_det=False, use_cls=False)  # loads the recogniser
texts = engine.text_rec(TextRecInput([cv2.imread(str(file)) for file in files])).txts
for file, text in zip(files, texts, strict=True):
    print(f"{file}: {text}")

"""The peer for serving and for `predict`: FastAPI's usual sync handlers around another engine.

    service.py ENGINE THREADS serve PORT
    service.py ENGINE THREADS predict CSV_OR_FOLDER

ENGINE is `torch`, or an .onnx file; one named tiny.onnx gets only crop, resize and centre.
"""

import io
import sys
from pathlib import Path

import engines
import numpy as np
from PIL import Image

import digitpad
from digitpad.vision.normalise import Digit, normalise

engine, threads, command, target = sys.argv[1:]
classifier = digitpad.load()
classifier.logits = (
    engines.torch_engine(classifier.network, int(threads))
    if engine == "torch"
    else engines.onnx_engine(Path(engine), int(threads))
)


def crop_resize_centre(pixels: list[float]) -> Digit:
    image = Image.fromarray(np.array(pixels, np.uint8).reshape(28, 28))
    image = image.crop(image.getbbox())
    scale = 20 / max(image.size)
    image = image.resize([max(1, round(side * scale)) for side in image.size])
    picture = Image.new("L", (28, 28))
    picture.paste(image, (14 - image.width // 2, 14 - image.height // 2))
    return Digit(np.asarray(picture))


prepare = crop_resize_centre if engine.endswith("tiny.onnx") else normalise


def serve(port: int) -> None:
    import uvicorn
    from fastapi import FastAPI, UploadFile
    from pydantic import BaseModel

    class Item(BaseModel):
        pixels: list[float]

    class Items(BaseModel):
        items: list[Item]

    app = FastAPI()

    @app.post("/predict")
    def predict(item: Item) -> digitpad.Prediction:
        return classifier.predict([prepare(item.pixels)])[0]

    @app.post("/predict/batch")
    def predict_batch(batch: Items) -> dict[str, list[digitpad.Prediction]]:
        return {"results": classifier.predict([prepare(item.pixels) for item in batch.items])}

    @app.post("/photo")
    def photo(file: UploadFile) -> digitpad.Prediction:
        return classifier.classify(Image.open(io.BytesIO(file.file.read())))

    uvicorn.run(app, port=port, log_level="warning", access_log=False)


if command == "serve":
    serve(int(target))
else:
    if Path(target).is_dir():
        digits = [normalise(path) for path in sorted(Path(target).iterdir())]
    else:
        table = np.loadtxt(target, np.uint8, delimiter=",", skiprows=1)
        digits = [Digit(picture) for picture in table.reshape(-1, 28, 28)]
    print("\n".join(str(answer.digit) for answer in classifier.predict(digits)))

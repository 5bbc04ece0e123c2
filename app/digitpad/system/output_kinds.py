"""The kinds of file that digitpad writes, and how to know an earlier one by its contents."""

import codecs
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

ANNOTATION_MARK = "Annotated by digitpad"  # in a picture's metadata
ONNX_PRODUCER = "digitpad"
HEAD_BYTES = 4096  # each kind's mark comes within these

# A name with one of these endings promises that format, so no other kind may take it.
FORMAT_SUFFIXES = {
    *(".csv", ".tsv", ".json", ".jsonl", ".xml", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods"),
    *(".html", ".htm", ".pdf", ".md", ".doc", ".docx", ".py", ".ipynb", ".zip", ".gz"),
    *(".npz", ".npy", ".onnx", ".pt", ".pth", ".h5", ".keras", ".pkl", ".safetensors"),
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".webp", ".tif", ".tiff"),
    *(".avif", ".heic", ".heif", ".svg"),
}


@dataclass(frozen=True)
class OutputKind:
    name: str  # as in "it is not ..."
    suffixes: tuple[str, ...]  # the first is the usual one
    recognises: Callable[[BinaryIO], bool]  # whether an open file is an earlier output of the kind


def csv_kind(header: str) -> OutputKind:
    def has_header(file: BinaryIO) -> bool:
        return file.readline(HEAD_BYTES).removeprefix(codecs.BOM_UTF8).strip() == header.encode()

    return OutputKind(f"a CSV file of {header}", (".csv",), has_header)


def starts_with_mark(mark: str) -> Callable[[BinaryIO], bool]:
    return lambda file: mark.encode() in file.read(HEAD_BYTES)


def is_weights(file: BinaryIO) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return "header.npy" in archive.namelist()
    except zipfile.BadZipFile:
        return False


WEIGHTS = OutputKind("a digitpad weights file", (".npz",), is_weights)
# An ONNX file names its producer in its second field: a tag, a length, then the name.
ONNX = OutputKind(
    "an ONNX export of digitpad's", (".onnx",), starts_with_mark(f"\x12\x08{ONNX_PRODUCER}")
)
REPORT = OutputKind(
    "a digitpad report", (".html", ".htm"), starts_with_mark(": digitpad report</title>")
)
ANNOTATED_PICTURE = OutputKind(
    "an annotated picture", (".png", ".jpg", ".jpeg"), starts_with_mark(ANNOTATION_MARK)
)

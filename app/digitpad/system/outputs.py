"""Writing files so that a crash, a full disk or a slip of the hand loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from digitpad.errors import DigitpadError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` only once it is whole and on disk."""
    if path.is_char_device() or path.is_fifo():  # /dev/stdout must not be renamed away
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    partial = target.with_name(f".digitpad-{os.urandom(6).hex()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise DigitpadError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def files_under(paths: Iterable[Path | None]) -> Iterator[Path]:
    """The data files that reading these paths may touch."""
    for path in filter(None, paths):
        if not path.is_dir():
            yield path
        else:  # earlier results may be kept beside the data
            for file in path.rglob("*"):
                if file.suffix not in (".html", ".npz") or file.name == "mnist.npz":
                    yield file


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""

    def identity(path: Path) -> object:
        return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()

    paths = list(filter(None, outputs))
    taken = {identity(path): "an input" for path in inputs} if any(map(Path.exists, paths)) else {}
    for path in paths:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir():
            raise DigitpadError(f"cannot write {path}: it is a folder")
        if not folder.is_dir() or not (path.exists() or os.access(folder, os.W_OK)):
            raise DigitpadError(
                f"cannot write {path}: {folder} is not a folder that you can write to"
            )
        if (key := identity(path)) in taken:
            raise DigitpadError(f"will not write {path}: that would replace {taken[key]}")
        taken[key] = "another output"

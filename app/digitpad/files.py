"""Writing files so that a crash, a full disk or a slip of the hand loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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
        partial.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""

    def identity(path: Path) -> object:
        return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()

    outputs = list(outputs)
    taken = {identity(path): "an input" for path in inputs} if outputs else {}
    for path in outputs:
        if path.is_dir():
            raise DigitpadError(f"cannot write {path}: it is a folder")
        if (key := identity(path)) in taken:
            raise DigitpadError(f"will not write {path}: that would replace {taken[key]}")
        taken[key] = "another output"

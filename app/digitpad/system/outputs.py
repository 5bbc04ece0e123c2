"""Writing files so that a crash, a full disk or a slip of the hand loses nothing."""

import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from digitpad.errors import DigitpadError
from digitpad.system.folders import walk
from digitpad.system.output_kinds import FORMAT_SUFFIXES, OutputKind

ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` only once it is whole and on disk."""
    if is_stream(path):
        whole = io.BytesIO()  # writers seek, and a stream cannot
        yield whole
        append(path, whole.getvalue())
        return
    target = real_path(path)
    partial = target.with_name(f".digitpad-{os.urandom(6).hex()}.partial")
    try:
        check_not_read_only(path)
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


def check_outputs(
    outputs: Iterable[tuple[Path | None, OutputKind]], inputs: Iterable[Path] = ()
) -> None:
    """Refuse, before any work is done, outputs that would fail or would destroy something.

    An output may replace only an empty file or an earlier output of its own kind.
    """
    wanted = [(path, kind) for path, kind in outputs if path and not path.is_char_device()]
    any_exist = any(path.exists() for path, _ in wanted)
    taken = {identity(path): "an input" for path in inputs} if any_exist else {}
    for path, _ in wanted:
        if (key := identity(path)) in taken:
            raise DigitpadError(f"will not write {path}: that would replace {taken[key]}")
        taken[key] = "another output"
    files = [(path, kind) for path, kind in wanted if not is_stream(path)]
    for path, kind in files:
        if path.is_dir():
            raise DigitpadError(f"cannot write {path}: it is a folder")
        check_not_read_only(path)
        check_kind(path, kind)
    for folder, path in {nearest_folder(path): path for path, _ in files}.items():
        try:
            tempfile.TemporaryFile(dir=folder).close()  # permissions alone do not tell
        except OSError as error:
            raise DigitpadError(
                f"cannot write {path}: {folder} is not a folder that you can write to"
            ) from error


def check_kind(path: Path, kind: OutputKind) -> None:
    if path.exists() and path.stat().st_size and not is_earlier_output(path, kind):
        raise DigitpadError(
            f"will not replace {path}: it is not {kind.name}; choose another name, or delete it"
        )
    if path.suffix.lower() in FORMAT_SUFFIXES.difference(kind.suffixes):
        raise DigitpadError(
            f"will not write {path}: the output is {kind.name}, so end its name in "
            f"{kind.suffixes[0]}"
        )


def is_earlier_output(path: Path, kind: OutputKind) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return kind.recognises(file)
    return False


def check_not_read_only(path: Path) -> None:
    """Renaming over a file needs no right to write to it, and root has that right anyway."""
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & ANY_WRITE_BIT):
        raise DigitpadError(f"will not replace {path}: it is read-only")


def files_under(paths: Iterable[Path | None]) -> Iterator[Path]:
    """The data files that reading these paths may touch."""
    for path in filter(None, paths):
        if not path.is_dir():
            yield path
        else:  # earlier results may be kept beside the data
            for file in walk(path).files:
                if file.suffix not in (".html", ".npz") or file.name == "mnist.npz":
                    yield file


def is_stream(path: Path) -> bool:
    """Whether it is added to, never replaced: a device, a pipe, or a file that the shell opened."""
    is_descriptor = path.parent in (Path("/dev/fd"), Path("/proc/self/fd"))
    return path.is_char_device() or path.is_fifo() or is_descriptor or bool(own_descriptor(path))


def own_descriptor(path: Path) -> int | None:
    """1 or 2, if `path` is where standard output or standard error goes."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def append(path: Path, data: bytes) -> None:
    sys.stdout.flush()
    # Opened anew, the file would have a position of its own, and later prints would overwrite it.
    descriptor = own_descriptor(path)
    with os.fdopen(os.dup(descriptor), "wb") if descriptor else path.open("ab") as stream:
        stream.write(data)


def identity(path: Path) -> object:
    """The same for all the names of one file."""
    try:
        status = path.stat()
    except OSError:
        return real_path(path)
    return status.st_dev, status.st_ino


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises at a looping link


def nearest_folder(path: Path) -> Path:
    """The one in which the file, or the first of its missing folders, would be made."""
    return next(parent for parent in real_path(path).parents if os.path.lexists(parent))

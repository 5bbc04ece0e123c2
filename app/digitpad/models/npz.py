"""Reading an `.npz` without trusting it. `np.load` allocates whatever size a file claims."""

import io
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from digitpad.errors import DigitpadError
from digitpad.nn.layers import Array

MAX_BYTES = 1 << 30


def read_npz(path: Path) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
            return {m.filename.removesuffix(".npy"): read_member(archive, m) for m in members}
    except OSError as error:
        raise DigitpadError(f"cannot read {path}: {error.strerror or error}") from error
    except Exception as error:  # zipfile, zlib and NumPy's header parser each have their own
        cause = str(error).split("\n")[0][:120]
        raise DigitpadError(f"{path} is damaged or is not an .npz file: {cause}") from error


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
    with archive.open(member) as file:
        first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(file)
        if dtype.hasobject:
            raise ValueError("it holds pickled objects")
        if np.prod(shape, dtype=float) * dtype.itemsize != member.file_size - file.tell():
            raise ValueError("an array is not the size that it claims")
        data = bytearray()  # read in blocks, so that a false size allocates nothing
        while block := file.read(io.DEFAULT_BUFFER_SIZE << 7):
            data += block
    return np.frombuffer(data, dtype).reshape(shape, order="F" if fortran_order else "C")

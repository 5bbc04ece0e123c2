"""Mistakes in what a user gave us. Each message is one line that names the cause."""


class DigitpadError(ValueError):
    """Input that cannot be used as it is."""


class UnsupportedImage(DigitpadError):
    """Bytes that are in no image format we read."""


class TooLarge(DigitpadError):
    """Input past a stated limit."""


def is_out_of_memory(error: BaseException) -> bool:
    """OpenCV and the image decoders do not raise MemoryError, but say so in their own errors."""
    if isinstance(error, DigitpadError):  # its words may be a user's
        return False
    signs = ("out of memory", "insufficient memory", "cannot allocate memory", "bad_alloc")
    words = (getattr(error, "strerror", None) or str(error)).lower()
    return isinstance(error, MemoryError) or any(sign in words for sign in signs)

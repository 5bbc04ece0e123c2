"""Mistakes in what a user gave us. Each message is one line that names the cause."""


class DigitpadError(ValueError):
    """Input that cannot be used as it is."""


class UnsupportedImage(DigitpadError):
    """Bytes that are in no image format we read."""


class TooLarge(DigitpadError):
    """Input past a stated limit."""

"""The folder of a user's own digit models, which any process may change at any moment."""

import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.cards import ModelCard, card_of
from digitpad.models.model import Model

LONGEST_NAME = 50  # at four bytes a character, it still fits in a file's name
NAME = re.compile(rf"\w([\w .-]{{0,{LONGEST_NAME - 2}}}\w)?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class SavedModel:
    path: Path
    model: Model
    card: ModelCard
    written: float  # when


class ModelFolder:
    """Each look-up asks the disk, and a file is read again only if it has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seen: dict[str, tuple[object, SavedModel | None]] = {}

    def file_for(self, name: str) -> Path:
        """The one way from a name to a path, so that no name leads out of the folder."""
        if not NAME.fullmatch(name):
            raise DigitpadError(
                f"a model's name is 1 to {LONGEST_NAME} letters and digits, "
                "with spaces, dots, dashes or underscores between them"
            )
        if WINDOWS_DEVICE.fullmatch(name):
            raise DigitpadError("Windows keeps that name for a device: choose another")
        return self.path / f"{name}.npz"

    def get(self, name: str) -> SavedModel | None:
        """None unless the file of that name holds a whole digit model."""
        try:
            path = self.file_for(name)
            status = path.stat()
        except DigitpadError, OSError:
            self.seen.pop(name, None)
            return None
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        seen_stamp, saved = self.seen.get(name, (None, None))
        if stamp != seen_stamp:
            saved = None
            with suppress(DigitpadError):
                model = weights.load(path, "digit")
                card = card_of(model, name, False, status.st_size)
                saved = SavedModel(path, model, card, status.st_mtime)
            self.seen[name] = stamp, saved
        return saved

    def all(self) -> list[SavedModel]:
        """In order of name."""
        names = set(self.seen)  # looking for one that has gone forgets it
        with suppress(OSError):
            names.update(path.stem for path in self.path.glob("*.npz"))
        return [saved for name in sorted(names, key=str.casefold) if (saved := self.get(name))]


def usual_folder() -> Path:
    """Inside the user's data folder, where each system keeps that."""
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Application Support"}
    data = os.environ.get("XDG_DATA_HOME") or usual.get(sys.platform, "~/.local/share")
    # `Path.expanduser` raises for a user with no home, as in many containers.
    return Path(os.path.expanduser(data), "digitpad", "models")  # noqa: PTH111

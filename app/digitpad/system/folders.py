"""Finding the files in a folder, so that none goes missing unnoticed."""

import os
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)  # files of other kinds
    unreadable: dict[Path, str] = field(default_factory=dict)  # folders and links, with the cause


def walk(folder: Path, suffixes: Collection[str] | None = None) -> Listing:
    """The files at any depth, in name order, without hidden ones such as macOS's `._7.png`.

    Links are followed. A folder that has several names is listed once, under its own if it is here.
    """
    listing = Listing()
    seen = set(Path(os.path.realpath(folder)).parents)  # a link to one of these is a loop
    waiting = deque([folder])
    while waiting:
        place = waiting.popleft()
        if (real := Path(os.path.realpath(place))) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(place) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            listing.unreadable[place] = error.strerror or "it cannot be read"
            continue
        for entry in entries:
            if entry.name.startswith("."):
                continue
            path = place / entry.name
            try:
                if entry.is_dir(follow_symlinks=False):
                    waiting.appendleft(path)
                elif entry.is_dir():
                    waiting.append(path)  # after every folder that needs no link
                elif entry.is_file() and (suffixes is None or path.suffix.lower() in suffixes):
                    listing.files.append(path)
                else:
                    entry.stat()  # fails for a broken link
                    listing.passed_over.append(path)
            except OSError as error:
                listing.unreadable[path] = error.strerror or "it cannot be read"
    listing.files.sort(key=lambda path: path.parts)
    return listing

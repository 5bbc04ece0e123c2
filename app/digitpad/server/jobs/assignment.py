"""What a worker hands to the process that trains."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Assignment:
    options: dict[str, Any]
    name: str | None  # None saves no model
    replace: bool
    models: str  # the folder
    run: str
    mnist: str | None

"""How the server is set up, and the limits that it keeps."""

from pathlib import Path

from pydantic import BaseModel

MAX_HEADERS = 256 << 10
MAX_BODY = 64 << 20
MAX_BODIES = 512 << 20  # of all the requests that one worker holds at once
MAX_ITEMS = 2_000
MAX_BATCH_PIXELS = 1_000_000_000
MAX_JSON_VALUES = 4_000_000
MAX_JSON_CONTAINERS = 100_000
MAX_JSON_DEPTH = 16


class Settings(BaseModel):
    weights: list[Path] = []
    cors_origins: list[str] = []
    root_path: str = ""
    threads: int = 1
    queue: int = 64  # jobs waiting or running in each lane
    body_timeout: float = 60

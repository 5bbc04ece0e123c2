"""How the server is set up. Each setting is a flag, else a `DIGITPAD_*` variable."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from digitpad.models.folder import usual_folder
from digitpad.system.threads import usable_cpus

SEPARATORS = {"weights": os.pathsep, "cors_origin": ",", "training_origin": ","}
SETTINGS_VARIABLE = "DIGITPAD_WORKER_SETTINGS"  # carries them all to the worker processes
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"  # prometheus_client looks for this name


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DIGITPAD_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(default_factory=lambda: min(usable_cpus(), 4), ge=1, le=256)
    weights: Annotated[list[Path], NoDecode] = []
    cors_origin: Annotated[list[str], NoDecode] = []
    root_path: str = ""
    queue: int = Field(64, ge=1)
    body_timeout: float = Field(60, ge=0.1, le=3600)
    models: Path = Field(default_factory=usual_folder)
    mnist: Path | None = None
    training: bool | None = None  # None leaves it to the address that the server listens on
    training_origin: Annotated[list[str], NoDecode] = []
    training_timeout: float = Field(600, ge=0.1, le=86_400)

    @property
    def threads(self) -> int:
        """Each worker's share of the CPUs."""
        return max(1, usable_cpus() // self.workers)

    @field_validator(*SEPARATORS, mode="before")
    @classmethod
    def list_from_variable(cls, value: Any, field: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        items = value.split(SEPARATORS[str(field.field_name)])
        return [item.strip() for item in items if item.strip()]

    @field_validator("cors_origin")
    @classmethod
    def as_browsers_send_them(cls, origins: list[str]) -> list[str]:
        return [origin.rstrip("/") for origin in origins]

    @field_validator("training_origin")
    @classmethod
    def without_paths(cls, addresses: list[str]) -> list[str]:
        parts = [urlsplit(address.lower()) for address in addresses]
        if not all(part.scheme in ("http", "https") and part.hostname for part in parts):
            raise ValueError("it should look like https://digits.example.org")
        return [f"{part.scheme}://{part.netloc}" for part in parts]

    @field_validator("models")
    @classmethod
    def from_any_working_folder(cls, folder: Path) -> Path:
        folder = Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111
        if os.path.isfile(folder):  # noqa: PTH113 (`Path.is_file` raises where it may not look)
            raise ValueError("it is a file, not a folder. To serve one file, use --weights")
        return folder

    @field_validator("root_path")
    @classmethod
    def with_only_a_leading_slash(cls, prefix: str) -> str:
        return f"/{prefix.strip('/')}".rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"

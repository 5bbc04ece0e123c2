"""How the server is set up. Each setting is a flag, else a `DIGITPAD_*` variable."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from digitpad.system.threads import usable_cpus

SEPARATORS = {"weights": os.pathsep, "cors_origin": ","}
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

    @field_validator("root_path")
    @classmethod
    def with_only_a_leading_slash(cls, prefix: str) -> str:
        return f"/{prefix.strip('/')}".rstrip("/")

import os
from argparse import Namespace
from pathlib import Path

from digitpad.server.run import serve
from digitpad.server.settings import Settings
from digitpad.system.threads import usable_cpus


def run(options: Namespace) -> None:
    workers = options.workers or min(usable_cpus(), 4)
    origins = options.cors_origin or listed("DIGITPAD_CORS_ORIGIN", ",")
    settings = Settings(
        weights=options.weights or [Path(name) for name in listed("DIGITPAD_WEIGHTS", os.pathsep)],
        cors_origins=[origin.rstrip("/") for origin in origins],
        root_path=f"/{options.root_path.strip('/')}".rstrip("/"),
        threads=max(1, usable_cpus() // workers),
        queue=options.queue,
        body_timeout=options.body_timeout,
    )
    serve(options.host, options.port, workers, settings)


def listed(variable: str, separator: str) -> list[str]:
    return [item.strip() for item in os.environ.get(variable, "").split(separator) if item.strip()]

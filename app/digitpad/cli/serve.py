"""`digitpad serve`. Its settings' types, bounds and variables are in server/settings.py."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any


def add_options(parser: ArgumentParser) -> None:
    def add(flag: str, metavar: str, about: str, **details: Any) -> None:
        variable = variable_for(flag[2:].replace("-", "_"))
        parser.add_argument(flag, metavar=metavar, help=f"{about} [{variable}]", **details)

    add("--host", "HOST", "address to listen on (default: 127.0.0.1)")
    add("--port", "PORT", "(default: 8000)")
    add("--workers", "N", "processes (default: one for each usable CPU, up to 4)")
    add("--weights", "FILE", "serve this too; the first is the default", action="append")
    add("--cors-origin", "ORIGIN", "let this site's pages call the API", action="append")
    add("--root-path", "PREFIX", "path prefix, if a proxy passes it on")
    add("--queue", "N", "pictures that may wait before 503 (default: 64)")
    add("--body-timeout", "SECONDS", "time to send the headers, and again the body (default: 60)")
    add("--models", "DIR", "where trained models are kept (default: in your data folder)")
    add("--mnist", "DIR", "MNIST's files, to train on (default: a download)")
    about = "let the page and the API train (default: only on a loopback address)"
    parser.add_argument(
        "--training", action=BooleanOptionalAction, help=f"{about} [{variable_for('training')}]"
    )
    add("--training-origin", "ORIGIN", "a name under which the page may train", action="append")
    add("--training-timeout", "SECONDS", "the longest training run (default: 600)")
    parser.set_defaults(refuse=parser.error)


def run(options: Namespace) -> None:
    from pydantic import ValidationError

    from digitpad.server.run import serve
    from digitpad.server.settings import Settings

    values = {name: getattr(options, name) for name in Settings.model_fields}
    flags = {name: value for name, value in values.items() if value is not None}
    try:
        settings = Settings(**flags)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        given_as = "--" + name.replace("_", "-") if name in flags else variable_for(name)
        cause = first["msg"].lower().removeprefix("value error, ")
        options.refuse(f"{given_as} is {first['input']!r}: {cause}")
    else:
        serve(settings)


def variable_for(setting: str) -> str:
    return f"DIGITPAD_{setting.upper()}"

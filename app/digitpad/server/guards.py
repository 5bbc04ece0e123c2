"""Who may train, and see or delete what was trained.

A browser lets any site's page send requests to a server on loopback. It names that site in
`Origin`, unless the site has pointed its own host name at loopback, which shows in `Host`.
"""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from starlette.datastructures import Headers

from digitpad.server.dependencies import ThisWorker
from digitpad.server.openapi import problems
from digitpad.server.settings import Settings, is_loopback

PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")  # how their names start
SWITCH_ON = "To switch it on, start the server with --training, or DIGITPAD_TRAINING=1"
ALLOW = "If it is yours, start the server with --training-origin and the page's address"


async def may_train(request: Request, worker: ThisWorker) -> None:
    if reason := reason_to_refuse(worker.settings, request.headers, request.scope["http_version"]):
        raise HTTPException(403, reason)


def refusals() -> dict[int | str, dict[str, Any]]:
    """The `responses` of a router that depends on `may_train`."""
    causes = {
        403: "Training is off, or is refused to this page",
        404: "There is no such model or run",
        409: "The name is taken",
        503: "Another run is training, or the server is full: see `Retry-After`",
    }
    usual = problems()
    return usual | {status: usual[400] | {"description": text} for status, text in causes.items()}


def reason_to_refuse(settings: Settings, headers: Headers, http: str = "1.1") -> str | None:
    if settings.training is False:
        return f"training was switched off when this server started. {SWITCH_ON}"
    if settings.training is None:
        if not is_loopback(settings.host):
            return f"training is off, because other computers can reach this server. {SWITCH_ON}"
        # A bare `proxy_pass` in nginx adds no header, but speaks HTTP/1.0, as no browser does.
        if http == "1.0" or any(name.startswith(PROXY_HEADERS) for name in headers):
            return f"training is off for requests that come through a proxy. {SWITCH_ON}"

    host, origin = headers.get("host", "").lower(), headers.get("origin")
    allowed = settings.training_origin
    if not is_fixed(name := host_name(f"//{host}")) and name not in map(host_name, allowed):
        return f"training is refused under this host name. {ALLOW}"
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin is not None and origin not in (f"http://{host}", f"https://{host}", *allowed):
        is_foreign = True
    return f"training is refused to another site's page. {ALLOW}" if is_foreign else None


def host_name(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def is_fixed(name: str) -> bool:
    """Whether nobody can point this name at another computer."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return True

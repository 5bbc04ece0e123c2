"""Uvicorn's HTTP connection, with what none of its options gives: limits on the headers' time and
size, the body of a request that offers HTTP/2, and word of a shutdown for a long response."""

import asyncio
import re
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from digitpad.server.limits import MAX_HEADERS

# Java's HttpClient and `curl --http2` offer this upgrade, and httptools then drops the body.
HTTP2_OFFER = re.compile(rb"\A(POST (?:[^\r]+\r\n)+?)Upgrade: h2c\r\n", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    header_bytes = 0  # httptools itself would collect headers until the memory ran out
    in_headers = False
    header_clock: asyncio.TimerHandle | None = None

    def __init__(self, header_timeout: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.header_timeout = header_timeout

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_clock()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """A route whose response could last for minutes sets `request.state.on_shutdown`."""
        if self.scope and (end_response := self.scope["state"].get("on_shutdown")):
            end_response()
        super().shutdown()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.in_headers = True

    def start_clock(self) -> None:
        """Otherwise a client that went silent would hold its socket for ever."""
        if not self.header_clock:
            self.header_clock = self.loop.call_later(self.header_timeout, self.transport.close)

    def stop_clock(self) -> None:
        if self.header_clock:
            self.header_clock.cancel()
            self.header_clock = None

    def data_received(self, data: bytes | memoryview) -> None:
        if b"h2c\r\n" in bytes(data[:1024]):
            data = HTTP2_OFFER.sub(rb"\1", data)
        self.header_bytes += len(data)
        super().data_received(data)
        if self.in_headers:  # seldom, since most come in one piece
            self.start_clock()
        if self.header_bytes > MAX_HEADERS:
            self.send_400_response(f"the headers are over the limit of {MAX_HEADERS >> 10} KiB")

    def on_headers_complete(self) -> None:
        self.header_bytes, self.in_headers = 0, False
        self.stop_clock()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self.header_bytes = 0
        super().on_body(body)

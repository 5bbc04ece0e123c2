"""Uvicorn's HTTP connection, with two gaps closed."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from digitpad.server.settings import MAX_HEADERS

# Java's HttpClient and `curl --http2` offer this upgrade, and httptools then drops the body.
HTTP2_OFFER = re.compile(rb"\A(POST (?:[^\r]+\r\n)+?)Upgrade: h2c\r\n", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    header_bytes = 0  # httptools itself would collect headers until the memory ran out

    def data_received(self, data: bytes) -> None:
        if b"h2c\r\n" in data[:1024]:
            data = HTTP2_OFFER.sub(rb"\1", data)
        self.header_bytes += len(data)
        super().data_received(data)
        if self.header_bytes > MAX_HEADERS:
            self.send_400_response(f"the headers are over the limit of {MAX_HEADERS >> 10} KiB")

    def on_headers_complete(self) -> None:
        self.header_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self.header_bytes = 0
        super().on_body(body)

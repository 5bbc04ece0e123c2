"""Checking an error, and sending requests by hand where a client library would not allow it."""

import socket
from collections import Counter
from contextlib import contextmanager
from http.client import HTTPResponse

import httpx
from prometheus_client.parser import text_string_to_metric_families


def detail_of(response, status):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem["title"]
    assert 0 < len(problem["detail"]) < 200
    return problem["detail"]


@contextmanager
def begun(server, length, path="/predict", expect=False):
    """A connection on which a request's headers have been sent, and none of its body."""
    head = f"POST {path} HTTP/1.1\r\nHost: digitpad\r\nContent-Length: {length}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall((head + "Expect: 100-continue\r\n" * expect + "\r\n").encode())
        if expect:  # the reply proves that the request is in the application's hands
            assert connection.recv(4096).startswith(b"HTTP/1.1 100")
        yield connection


def answer_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return httpx.Response(
            response.status, headers=response.getheaders(), content=response.read()
        )


def counts(url, name="digitpad_requests_total"):
    families = text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return Counter({(s.labels["route"], s.labels.get("status")): s.value for s in samples})


def in_chunks(body):
    """Given an iterator, httpx sends no Content-Length."""
    return (body[start : start + 2**20] for start in range(0, len(body), 2**20))

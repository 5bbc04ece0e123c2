import pytest
from starlette.datastructures import Headers

from digitpad.server.guards import reason_to_refuse
from digitpad.server.settings import Settings
from tests.server.exchange import detail_of

OWN = {"host": "localhost:8000", "origin": "http://localhost:8000"}
PUBLIC = {"training": True, "training_origin": ["https://Digits.example/app/"]}


@pytest.mark.parametrize(
    ("settings", "headers", "cause"),
    [
        ({}, OWN, None),
        ({}, {"host": "127.0.0.1:8000"}, None),
        ({"host": "::1"}, {"host": "[::1]:8000", "origin": "http://[::1]:8000"}, None),
        ({"host": "localhost"}, OWN, None),
        ({"host": "0.0.0.0"}, OWN, "other computers"),
        ({"host": "::"}, OWN, "other computers"),
        ({"host": "0.0.0.0", "training": True}, OWN, None),
        ({"training": False}, OWN, "switched off"),
        ({}, OWN | {"x-forwarded-for": "192.0.2.1"}, "proxy"),
        ({}, OWN | {"x-forwarded-proto": "https"}, "proxy"),
        ({}, OWN | {"via": "1.1 gateway"}, "proxy"),
        ({"training": True}, OWN | {"via": "1.1 gateway"}, None),
        # Through a proxy that adds no header: from an nginx `upstream`, and from a browser.
        ({}, {"host": "digitpad"}, "host name"),
        ({}, {"host": "127.0.0.1:8000", "origin": "https://digits.example"}, "another site"),
        ({}, OWN | {"origin": "http://localhost:3000"}, "another site"),
        ({}, OWN | {"origin": "null"}, "another site"),
        ({}, {"host": "localhost", "sec-fetch-site": "cross-site"}, "another site"),
        ({"cors_origin": ["http://a.example"]}, OWN | {"origin": "http://a.example"}, "another"),
        ({}, {"host": "a.example:8000", "origin": "http://a.example:8000"}, "host name"),
        ({"training": True}, {"host": "localhost.a.example"}, "host name"),
        ({}, {"host": "["}, "host name"),
        (PUBLIC, {"host": "digits.example", "origin": "https://digits.example"}, None),
        (PUBLIC, {"host": "127.0.0.1:8000", "origin": "https://digits.example"}, None),
        (PUBLIC, {"host": "digits.example", "origin": "https://a.example"}, "another site"),
    ],
)
def test_who_may_train(settings, headers, cause):
    reason = reason_to_refuse(Settings(**settings), Headers(headers))
    assert cause in reason if cause else reason is None


@pytest.mark.parametrize("headers", [{"Origin": "http://a.example"}, {"Host": "a.example"}])
def test_every_training_route_is_guarded(client, headers):
    routes = [
        (method, path.format(run="0" * 16, name="mine"))
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method in methods
        if path.startswith(("/train", "/models/"))
    ]
    assert {("post", "/train"), ("delete", "/models/mine")} < set(routes)
    for method, path in routes:
        response = client.request(method, path, headers=headers, json={"name": "mine"})
        assert "--training-origin" in detail_of(response, 403)
    assert client.get("/models", headers=headers).status_code == 200


def test_a_bare_nginx_proxy_is_known_by_its_protocol():
    headers = Headers({"host": "127.0.0.1:8000"})
    assert reason_to_refuse(Settings(), headers, "1.1") is None
    assert "proxy" in reason_to_refuse(Settings(), headers, "1.0")

import httpx
import pytest

from traffic import scan

SCHOOL, STRANGER = "https://school.example", "https://stranger.example"
PREFLIGHT = {
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "content-type, authorization",
}


def allowed(url, origin):
    """The origin that a preflight, an answer and an error each let in."""
    with httpx.Client(base_url=url, headers={"Origin": origin}) as client:
        responses = [
            client.options("/predict", headers=PREFLIGHT),
            client.post("/predict", content=scan(7)),
            client.post("/predict"),
        ]
    assert responses[0].is_success or "access-control-allow-origin" not in responses[0].headers
    return {response.headers.get("access-control-allow-origin") for response in responses}


@pytest.mark.parametrize("path", ["/", "/docs", "/static/app.js", "/models", "/absent"])
def test_every_response_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    rules = [rule.split() for rule in headers["content-security-policy"].split(";")]
    policy = {name: sources for name, *sources in rules}
    assert policy["default-src"] == policy["frame-ancestors"] == ["'none'"]
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == ["'self'"]
    assert headers["x-content-type-options"] == "nosniff"
    assert "server" not in headers


def test_no_other_origin_is_let_in_by_default(server):
    assert allowed(server, SCHOOL) == {None}


def test_only_a_named_origin_is_let_in(start_server):
    url = start_server("--cors-origin", f"{SCHOOL}/").url
    assert allowed(url, SCHOOL) == {SCHOOL}
    assert allowed(url, STRANGER) == {None}


@pytest.mark.parametrize("path", ["/", "/healthz"])
def test_monitors_may_use_head(client, path):
    assert client.head(path).status_code == 200


@pytest.mark.parametrize("name", ["app.js", "css/theme.css", "swagger-ui.css"])
def test_an_unchanged_file_is_not_sent_again(client, name):
    first = client.get(f"/static/{name}")
    again = client.get(f"/static/{name}", headers={"If-None-Match": first.headers["etag"]})
    assert (first.status_code, again.status_code, again.content) == (200, 304, b"")
    assert first.headers["cache-control"] == again.headers["cache-control"] == "no-cache"

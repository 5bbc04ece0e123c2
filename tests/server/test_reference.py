"""The OpenAPI file is true, and /docs works from it offline, under a path prefix too."""

import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from harness import Server
from nginx import NGINX, PREFIX, running_proxy


@pytest.fixture(params=["no prefix", "stripped by nginx", "passed on"])
def base(request, server, start_server):
    if request.param == "no prefix":
        yield server
    elif request.param == "passed on":
        yield start_server("--root-path", PREFIX).url + PREFIX
    elif not NGINX:
        pytest.skip("nginx is not installed")
    else:
        replica = Server(httpx.URL(server).port, process=None)
        with running_proxy(replica, replica) as proxy:
            yield proxy.url + PREFIX


def test_the_page_and_the_reference_work_from_their_own_address(browser, base):
    errors, addresses = [], []
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: addresses.append(request.url))

        page.goto(base)  # without its last slash, as people type it
        pad = page.locator("#pad").bounding_box()
        for step, (x, y) in enumerate([(0.3, 0.2), (0.7, 0.2), (0.45, 0.8)]):
            page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"], steps=3)
            if step == 0:
                page.mouse.down()
        page.mouse.up()
        expect(page.locator("#prediction")).to_have_text("7", timeout=60_000)

        page.goto(f"{base}/docs")
        page.locator('.opblock-summary-path[data-path="/predict"]').click()
        with page.expect_response(lambda response: response.request.method == "POST") as tried:
            page.get_by_role("button", name="Execute").click()
        assert tried.value.json()["digit"] == 7
        page.locator(".live-responses-table").wait_for()
    assert errors == []
    assert [url for url in addresses if not url.startswith((base, "data:", "blob:"))] == []


@pytest.mark.parametrize("path", ["/predict", "/read", "/explain"])
def test_every_example_works(client, path):
    forms = client.get("/openapi.json").json()["paths"][path]["post"]["requestBody"]["content"]
    assert set(forms) == {"application/json", "multipart/form-data", "application/octet-stream"}
    examples = forms["application/json"]["examples"].values()
    answers = [client.post(path, json=example["value"]).json() for example in examples]
    assert [answer.get("text") or str(answer["digit"]) for answer in answers] == ["7"] * 5


def test_the_batch_example_works(client):
    route = client.get("/openapi.json").json()["paths"]["/predict/batch"]["post"]
    example = route["requestBody"]["content"]["application/json"]["example"]
    results = client.post("/predict/batch", json=example).json()["results"]
    assert [result["digit"] for result in results] == [7] * 5


def test_generated_requests_get_the_documented_answers(start_server, tmp_path):
    server = start_server("--training-timeout", 0.1).url  # or each valid order would train in full
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server}/openapi.json"),
        *("--url", server, "--checks", f"{checks},response_schema_conformance"),
        *("--phases", "examples,fuzzing", "--seed", "0", "--max-examples", "15"),
        *("--generation-database", "none", "--suppress-health-check", "all"),
    ]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr
    paths = httpx.get(f"{server}/openapi.json").json()["paths"]
    assert {"/tables", "/teach", "/train"} < set(paths)
    assert f"Tested: {sum(map(len, paths.values()))}" in result.stdout

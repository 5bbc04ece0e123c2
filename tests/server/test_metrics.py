from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.server.exchange import counts
from traffic import scan


def test_labels_are_routes_and_never_paths_as_sent(client, server):
    before = counts(server)
    for path in ["/absent", "/static/absent.js", "/models"]:
        client.get(path)
    added = counts(server) - before
    del added["/metrics", "200"]
    assert added == {("other", "404"): 1, ("/static/{name:path}", "404"): 1, ("/models", "200"): 1}


def test_counts_are_summed_over_workers(start_server):
    url = start_server("--workers", 2).url
    with (
        httpx.Client(headers={"Connection": "close"}, timeout=60) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        bodies = [scan(7)] * 150 + [b""] * 50
        list(pool.map(lambda body: client.post(f"{url}/predict", content=body), bodies))
        for totals in pool.map(counts, [url] * 8):  # either worker may answer
            assert (totals["/predict", "200"], totals["/predict", "400"]) == (150, 50)
    assert counts(url, "digitpad_request_seconds_count")["/predict", None] == 200


@pytest.mark.parametrize("name", ["PROMETHEUS_MULTIPROC_DIR", "prometheus_multiproc_dir"])
def test_another_programs_metrics_folder_is_ignored(start_server, tmp_path, name):
    url = start_server(env={name: str(tmp_path / "absent")}).url
    assert httpx.get(f"{url}/models").status_code == 200
    assert counts(url)["/models", "200"] == 1

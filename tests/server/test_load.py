from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from samples import encode
from tests.server.exchange import detail_of
from traffic import Call, bad_calls, centred, drawing_call, good_calls, ink


def test_concurrent_answers_equal_sequential_ones(client):
    calls = good_calls() + bad_calls()
    alone = [call.send(client) for call in calls]
    assert [response.status_code for response in alone] == [call.status for call in calls]
    with ThreadPoolExecutor(12) as pool:
        together = list(pool.map(lambda call: call.send(client).content, calls * 3))
    assert together == [response.content for response in alone] * 3


def test_a_full_queue_turns_photos_away_but_not_drawings(start_server):
    server = start_server("--queue", 1)
    # Small to send and slow to decode, so that the requests are sure to overlap.
    slow = Call("/predict", encode(np.dstack([centred(ink(7, 1500), 4000, 4000)] * 3)))
    with httpx.Client(base_url=server.url, timeout=60) as client:
        with ThreadPoolExecutor(8) as pool:
            pending = pool.map(slow.send, [client] * 8)
            drawn = {drawing_call(2).outcome(client) for _ in range(20)}
            responses = list(pending)
        assert drawn == {"right"}
        assert {response.status_code for response in responses} == {200, 503}
        for refused in (response for response in responses if response.is_error):
            assert "full" in detail_of(refused, 503)
            assert int(refused.headers["retry-after"]) >= 1
        assert slow.send(client).json()["digit"] == 7

import select
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import numpy as np
import psutil
import pytest

from digitpad.system.threads import usable_cpus
from samples import encode
from tests.server.exchange import answer_on, begun, counts, detail_of
from traffic import Call, bad_calls, centred, drawing_call, good_calls, ink, webp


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


def test_a_waiting_job_is_dropped_when_its_client_leaves(start_server):
    room, slow = usable_cpus() + 10, webp(7, 4000)
    server = start_server("--queue", room)
    with ExitStack() as stack:
        connections = [stack.enter_context(begun(server, len(slow))) for _ in range(room + 1)]
        for connection in connections:
            connection.sendall(slow)
        first = select.select(connections, [], [], 60)[0][0]
        assert "full" in detail_of(answer_on(first), 503)  # so all the others are in the queue
    for _ in range(600):
        answered = counts(server.url)
        if answered["/predict", "200"] + answered["/predict", "400"] == room:
            break
        time.sleep(0.1)
    assert answered["/predict", "400"] >= 5
    assert httpx.post(f"{server.url}/predict", content=slow, timeout=60).json()["digit"] == 7


@pytest.mark.parametrize("workers", [1, 2])
def test_large_pictures_at_once_take_the_memory_of_one(start_server, workers):
    server, side = start_server("--workers", workers), 5000
    large, one_picture = Call("/predict", webp(7, side), text="7"), 16 * side**2
    main = psutil.Process(server.process.pid)
    processes = [main, *main.children()]
    with (
        httpx.Client(base_url=server.url, timeout=60, headers={"Connection": "close"}) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        list(pool.map(drawing_call(7).send, [client] * 40))  # until each worker is up
        pending, memory = [pool.submit(large.outcome, client) for _ in range(4)], []
        while not all(each.done() for each in pending):
            memory.append(sum(process.memory_info().rss for process in processes))
            time.sleep(0.005)
    assert {each.result() for each in pending} == {"right"}
    assert max(memory) - memory[0] < 1.5 * one_picture

import asyncio

from digitpad.server.batching import BATCH, Batcher
from digitpad.vision.normalise import Digit


class Counting(Batcher):
    def __init__(self, classifier):
        super().__init__(classifier)
        self.sizes = []

    def predict_now(self, digits):
        self.sizes.append(len(digits))
        return super().predict_now(digits)


def test_a_remainder_is_filled_up_by_the_next_arrivals_but_waits_for_none(best, mnist_test):
    batcher, digits = Counting(best), list(map(Digit, mnist_test.pictures[: 2 * BATCH + 1]))

    async def in_two_waves():
        answers = list(map(batcher.predict, digits[: BATCH + 1]))
        await asyncio.sleep(0)
        answers += map(batcher.predict, digits[BATCH + 1 :])
        return await asyncio.wait_for(asyncio.gather(*answers), 30)

    answers = asyncio.run(in_two_waves())
    assert batcher.sizes == [BATCH, BATCH, 1]
    assert answers == [batcher.predict_now([digit])[0] for digit in digits]

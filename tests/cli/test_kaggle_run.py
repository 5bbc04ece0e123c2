import json
from pathlib import Path

import numpy as np

from digitpad.data.dataset import join

PIXEL_NAMES = [f"pixel{index}" for index in range(784)]
AS_TEXT = np.array([str(value) for value in range(256)], object)


def write_table(name, pictures, labels=None):
    rows = pictures.reshape(-1, 784)
    if labels is not None:
        rows = np.column_stack([labels, rows])
    with Path(name).open("w") as file:
        print(*([] if labels is None else ["label"]), *PIXEL_NAMES, sep=",", file=file)
        file.writelines(",".join(AS_TEXT[row].tolist()) + "\n" for row in rows)


def test_a_full_entry_to_the_competition(cli, mnist_train, mnist_test):
    training, test = mnist_train[:42_000], join([mnist_train[42_000:], mnist_test])
    write_table("train.csv", training.pictures, training.labels)
    write_table("test.csv", test.pictures)
    cli("train", "--data", "train.csv", "--out", "mine.npz")
    cli("predict", "test.csv", "--weights", "mine.npz", "--out", "submission.csv")
    header, *lines = Path("submission.csv").read_text().splitlines()
    ids, labels = np.loadtxt(lines, int, delimiter=",").T
    assert header == "ImageId,Label"
    assert ids.tolist() == list(range(1, 28_001))
    assert (labels == test.labels).mean() >= 0.987


def test_every_row_gets_a_digit_even_if_it_is_blank_or_noise(cli):
    noise = np.random.default_rng(0).integers(0, 256, 784)
    write_table("test.csv", np.array([noise * 0, noise]))
    rows = [line.split(",") for line in cli("predict", "test.csv").stdout.splitlines()[1:]]
    assert [row[0] for row in rows] == ["1", "2"]
    assert all(int(row[1]) in range(10) for row in rows)
    records = json.loads(cli("predict", "test.csv", "--json").stdout)
    assert [str(record["Label"]) for record in records] == [row[1] for row in rows]


def test_a_bad_row_stops_the_submission(refused, mnist_train):
    write_table("test.csv", mnist_train.pictures[:1500])
    with Path("test.csv").open("a") as file:
        file.write("1,2,3\n")
    assert "line 1502 has 3 values" in refused("predict", "test.csv", "--out", "submission.csv")
    assert not Path("submission.csv").exists()


def test_the_test_file_cannot_be_trained_on(refused, mnist_train):
    write_table("test.csv", mnist_train.pictures[:2])
    assert "no label column" in refused("train", "--data", "test.csv", "--out", "mine.npz")

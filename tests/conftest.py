import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

import digitpad
from digitpad.data import mnist as mnist_files
from harness import DIGITPAD, running_server
from tests.page.browser import launch

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mnist():
    return mnist_files.locate()


@pytest.fixture(scope="session")
def mnist_test(mnist):
    return mnist_files.load(mnist, "test")


@pytest.fixture(scope="session")
def check():
    if not (folder := os.environ.get("DIGITPAD_CHECK")) or not Path(folder).is_dir():
        pytest.skip("the check sets are not in the repository: point DIGITPAD_CHECK at them")
    return Path(folder)


@pytest.fixture(scope="session")
def cases():
    if not (folder := os.environ.get("DIGITPAD_CASES")) or not Path(folder).is_dir():
        pytest.skip("the cases are not in the repository: point DIGITPAD_CASES at them")
    return Path(folder)


@pytest.fixture(scope="session")
def best():
    return digitpad.load()


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running.url


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server, timeout=60) as session:
        yield session


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            running_server(*arguments, **options)
        )


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, succeeds=True, **options):
        command = [*DIGITPAD, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == succeeds, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def custom_weights(cli, mnist, tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "mine.npz"
    cli("train", "--hidden", "64,32", "--dense-only", "--mnist", mnist, "--out", path)
    return path


# Playwright keeps an event loop running, which would stop later tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = launch(playwright)
        yield launched
        launched.close()

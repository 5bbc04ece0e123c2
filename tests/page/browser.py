"""Starting a browser, and using the page as a visitor does."""

import io
import os
import shutil
from functools import cached_property
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import (
    Browser,
    CDPSession,
    Locator,
    Page,
    Playwright,
    Request,
    Route,
    expect,
)

from tests.page.handwriting import Strokes, placed, written

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
QUIET_FIREFOX = {"network.dns.disabled": True}  # the tests name their servers by number
FIREFOX = os.environ.get("DIGITPAD_FIREFOX")
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
# Playwright hears from Firefox of neither a request's body nor a download.
KEEP_NOTES = """{
    const send = fetch;
    window.uploads = [];
    window.fetch = (url, options) => {
        if (`${url}`.includes("/predict")) window.lastPredicted = options.body;
        if (options?.body instanceof Blob) uploads.push([`${url}`, options.body.size]);
        return send(url, options);
    };
    const link = URL.createObjectURL;
    URL.createObjectURL = file => link(window.lastLinked = file);
}"""
READ_CLIPBOARD = """async kind => {
    const [item] = await navigator.clipboard.read({ unsanitized: ["text/html"] });
    return item.types.includes(kind) ? (await item.getType(kind)).text() : "";
}"""
# A transaction waits for the earlier ones, and this one counts the records that they left.
COUNT_RECORDS = """view => new Promise(resolve => {
    indexedDB.open(`digitpad ${view}`).onsuccess = ({ target: { result } }) => {
        const counting = result.transaction("records").objectStore("records").count();
        counting.onsuccess = () => resolve(counting.result);
    };
})"""


def chromium_only(reason: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(bool(FIREFOX), reason=f"when Firefox is driven, {reason}")


def launch_options() -> dict:
    """For the Chromium that DIGITPAD_CHROMIUM names, else one on PATH, else Playwright's own."""
    installed = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = os.environ.get("DIGITPAD_CHROMIUM") or next(filter(None, installed), None)
    return {"executable_path": path, "args": QUIET_FLAGS}


def launch(playwright: Playwright) -> Browser:
    """Chromium, or the stock Firefox that DIGITPAD_FIREFOX names, through WebDriver BiDi."""
    if not FIREFOX:
        return playwright.chromium.launch(**launch_options())
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=shutil.which(FIREFOX) or FIREFOX,
        firefox_user_prefs=QUIET_FIREFOX,
    )


class Visitor:
    """One open page, with a record of its requests and its errors."""

    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.requests: list[Request] = []
        self.errors: list[str] = []
        page.on("request", lambda request: self.requests.append(request))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.add_init_script(KEEP_NOTES)
        page.goto(url)
        self.prediction = page.locator("#prediction")
        self.pad = page.locator(".pad:visible")
        self.ink = self.pad.locator(".ink path")
        self.view = page.locator("main > section:visible")
        self.fields = self.view.locator(".results button")
        self.words = self.view.locator(".standing .words")
        self.checker = self.view.locator(".checker")
        self.entry = self.checker.get_by_role("textbox")

    def on_screen(self, strokes: Strokes, size: float = 0.6, place=(0.5, 0.5)) -> Strokes:
        box = self.pad.bounding_box()
        corner = np.array([box["x"], box["y"]])
        fitted = placed(strokes, (box["width"], box["height"]), size, place)
        return [stroke + corner for stroke in fitted]

    def trace(self, strokes: Strokes) -> None:
        """Draw with the mouse, in the window's coordinates."""
        for stroke in strokes:
            self.page.mouse.move(*stroke[0])
            self.page.mouse.down()
            for point in stroke[1:]:
                self.page.mouse.move(*point)
            self.page.mouse.up()

    def write(self, text: str, size: float = 0.6, place=(0.5, 0.5)) -> None:
        self.pad.scroll_into_view_if_needed()
        self.trace(self.on_screen(written(text), size, place))
        self.settle()

    def choose_file(self, contents: bytes, name: str = "digit.png") -> None:
        self.choose_files({name: contents})

    def choose_files(self, files: dict[str, bytes]) -> None:
        chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
        if FIREFOX:  # its first dialog would stay open, and block the next
            self.page.locator("#picker").set_input_files(chosen)
            return
        with self.page.expect_file_chooser() as chooser:
            self.page.locator(".tools .open:visible").click()
        chooser.value.set_files(chosen)

    def correct(self, field: Locator, text: str) -> None:
        field.click()
        self.entry.fill(text)
        self.entry.press("Enter")

    def download(self, button: str) -> io.BytesIO:
        if FIREFOX:
            self.page.evaluate("window.lastLinked = null")
            self.click(button)
            expect(self.page.locator("html")).to_have_js_property(
                "ownerDocument.defaultView.lastLinked.constructor.name", "Blob"
            )
            return io.BytesIO(bytes(self.page.evaluate("lastLinked.bytes().then(all => [...all])")))
        with self.page.expect_download() as download:
            self.click(button)
        return io.BytesIO(download.value.path().read_bytes())

    def copied(self, kind: str = "text/plain") -> str:
        self.click("Copy")
        expect(self.view.locator(".copy")).to_have_text("Copied")
        return self.page.evaluate(READ_CLIPBOARD, kind)

    def touch(self, kind: str, *points) -> None:
        """Send a touch event with a finger at each point."""
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    @cached_property
    def devtools(self) -> CDPSession:
        return self.page.context.new_cdp_session(self.page)

    def click(self, button: str) -> None:
        self.page.get_by_role("button", name=button, exact=True).click()

    def toggle(self, panel: str) -> None:
        self.page.locator(f"#{panel} summary").click()

    def settle(self) -> None:
        """Wait until no answer is outstanding."""
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def hold(self, path: str) -> list[Route]:
        """Keep requests to `path` from the server until the test lets each one go."""
        held: list[Route] = []
        self.page.route(f"**/{path}*", lambda route: held.append(route))
        return held

    def called(self) -> list[str]:
        """The API paths that the page has asked for, in order."""
        fetches = [request for request in self.requests if request.resource_type == "fetch"]
        return [urlsplit(request.url).path.rpartition("/")[2] for request in fetches]

    def uploads_of(self, contents: bytes) -> list[str]:
        """The requests that carried a file of this size, in order."""
        uploads = self.page.evaluate("uploads")
        return [url.rpartition("/")[2] for url, size in uploads if size == len(contents)]

    def stored_records(self, view: str) -> int:
        """How many the browser keeps for a view, once its writes are done."""
        return self.page.evaluate(COUNT_RECORDS, view)

    def last_posted(self) -> np.ndarray:
        return np.reshape(self.page.evaluate("JSON.parse(lastPredicted).pixels"), (28, 28))

    def pixels(self, canvas: str) -> np.ndarray:
        """What a canvas shows, as (height, width, RGB)."""
        height, values = self.page.locator(canvas).first.evaluate(
            """canvas => [canvas.height, [...canvas.getContext("2d")
                .getImageData(0, 0, canvas.width, canvas.height).data]]"""
        )
        return np.reshape(values, (height, -1, 4))[..., :3]

"""The workbench's page in a real browser: fixtures, and ways to work it."""

import shutil

import pytest
from conftest import EXAMPLES, wait_for
from servers import started

LOG = EXAMPLES / "plant-log.csv"


FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")


@pytest.fixture(scope="module")
def browsers(chromium):
    from playwright.sync_api import expect, sync_playwright  # which the quick tests lack

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        started = {"chromium": playwright.chromium.launch(executable_path=chromium)}
        yield started
        for browser in started.values():
            browser.close()


@pytest.fixture
def tab(browsers, request):
    """Opens a server's page. No page may fail, or ask another address for anything."""
    faults, pages = [], []

    def answer(dialog):
        if dialog.type != "beforeunload":
            faults.append(dialog.message)
        dialog.accept()

    def tab(server):
        name = getattr(request, "param", "chromium")
        if name not in browsers:
            from firefox import Firefox

            browsers[name] = Firefox(FIREFOX)
        page = browsers[name].new_page()
        if name == "chromium":
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("dialog", answer)
            own = (str(server.base_url), "blob:", "data:")
            page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(server.address)
        pages.append(page)
        page.faults = faults
        return page

    yield tab
    for page in pages:
        page.close()
    assert faults == []


in_each_browser = pytest.mark.parametrize(
    "tab", ["chromium", "firefox"][: 1 + bool(FIREFOX)], indirect=True
)


@pytest.fixture(scope="module")
def started_once(tmp_path_factory):
    path = tmp_path_factory.mktemp("plant") / "plant.keyspan"
    with started("annotate", path, LOG):
        return path


@pytest.fixture
def plant(started_once, tmp_path):
    with started("annotate", shutil.copy(started_once, tmp_path)) as server:
        yield server


def decided(server):
    return {row["name"]: row["type"] for row in server.rows("terms", only="accepted")}


def interfere(page, script):
    """Run `script` between each request's answer and the page."""
    page.evaluate(
        "() => { const real = window.fetch; window.fetch = async (...given) => {"
        f"const answer = await real(...given); {script}; return answer; }}; }}"
    )


def shown(page, selector):
    script = "(selector) => { const one = document.querySelector(selector); "
    return page.evaluate(script + "return one?.value || one?.innerText; }", selector)


def press(page, *keys):
    """Between two moments at which the page has nothing left to load or save."""
    for typed in ((), keys):
        for key in typed:
            page.keyboard.press(key)
        wait_for(lambda: page.evaluate("() => document.body.ariaBusy") == "false")


def enter(page, key, text):
    press(page, key)
    page.keyboard.type(text)
    press(page, "Enter")

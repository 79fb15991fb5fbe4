"""The report of themes in a browser."""

import json

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_in_a_browser(written, chromium, scheme):
    report = json.loads((written / "report.json").read_text())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, faults = browser.new_page(color_scheme=scheme, offline=True), []
        page.on("pageerror", faults.append)
        page.goto((written / "report.html").as_uri())
        expect(page.locator("#themes button")).to_have_count(len(report["themes"]))
        expect(page.locator("#details")).to_contain_text("machine learning")
        page.fill("#search", "ANODE")
        expect(page.locator("#map text")).to_have_text(["graphite anode"])
        page.click("#map text")
        expect(page.locator("#details li").first).to_contain_text("What we know")
        page.click("#whole")
        before = page.locator("#map circle").count()
        page.click("#closer", click_count=3)
        assert page.locator("#map circle").count() < before
        page.fill("#search", "=1+1")
        page.click("#details button")
        expect(page.locator("#details h2")).to_contain_text("=1+1")
        assert (page.locator("img").count(), page.evaluate("window.ran"), faults) == (0, None, [])

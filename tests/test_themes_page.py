"""The report of themes in a browser."""

import json

import pytest
from conftest import run
from playwright.sync_api import expect

import keyspan


@pytest.fixture
def opened(browsers):
    pages, faults = [], []

    def opened(file, **options):
        page = browsers["chromium"].new_page(offline=True, **options)
        page.on("pageerror", faults.append)
        page.goto(file.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_in_a_browser(written, opened, scheme):
    report = json.loads((written / "report.json").read_text())
    page = opened(written / "report.html", color_scheme=scheme)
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
    assert (page.locator("img").count(), page.evaluate("window.ran")) == (0, None)


def test_the_keyboard_keeps_its_place_and_back_returns(written, opened):
    page = opened(written / "report.html")
    themes, heading = page.locator("#themes button"), page.locator("#details h2")
    themes.first.press("Enter")
    page.keyboard.press("Tab")
    expect(themes.nth(1)).to_be_focused()
    theme, phrase = heading.inner_text(), page.locator("#details .row").nth(1)
    name = phrase.locator(".name").inner_text()
    phrase.press("Enter")
    expect(heading).to_be_focused()
    expect(heading).to_have_text(name)
    page.get_by_text("The numbers").press("Enter")
    expect(page.locator(".bar").last).to_contain_text(" of 15")
    page.go_back()
    expect(heading).to_have_text(theme)
    expect(phrase).to_be_focused()

    page.locator("#search").press_sequentially("anode")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("graphite anode")
    page.keyboard.press("Escape")
    expect(page.locator("#details h3")).to_have_text("Found")
    page.locator("#search").press("Escape")
    expect(heading).to_contain_text("By year")


@pytest.mark.parametrize("width", [420, 900])
def test_a_narrow_window_shows_what_is_chosen_and_keeps_the_map(written, opened, width):
    page = opened(written / "report.html", viewport={"width": width, "height": 700})
    page.locator("#themes button").first.click()
    expect(page.locator("#details h2")).to_be_in_viewport()
    page.locator("#details .row").last.click()
    expect(page.locator("#details h2")).to_be_in_viewport()
    name = page.inner_text("#details h2")
    circles, frame = page.locator("#map circle").count(), page.locator("#map").bounding_box()
    page.mouse.move(frame["x"] + 5, frame["y"] + 5)
    page.mouse.down()
    page.mouse.move(width - 1, 690, steps=3)
    page.mouse.up()
    assert page.locator("#map circle").count() == circles
    assert page.evaluate("getComputedStyle(document.getElementById('map')).touchAction") == "auto"
    page.click("#closer", click_count=3)
    page.locator("#details .row").first.click()
    page.click("#back")
    expect(page.locator("#map text").first).to_have_text(name)


def test_a_groups_finding_has_its_own_numbers_and_documents(opened, save, tmp_path):
    rows = ["A,fuel pump leaking"] * 120 + ["A,door hinge bent"] * 30
    rows += ["B,fuel pump leaking"] * 20 + ["B,door hinge bent"] * 200 + ["C,door hinge bent"] * 9
    source = save("orders.csv", "\n".join(["Asset,text", *rows]))
    run("themes", source, "--by", "Asset", "-o", tmp_path / "report.html")
    page = opened(tmp_path / "report.html")
    finding = page.locator("#details .row", has_text="fuel pump")
    expect(finding).to_contain_text("120 of 150")
    finding.click()
    expect(page.locator("#figures")).to_contain_text("In the rest: 20 of 229")
    expect(page.locator(".bar span:first-child")).to_have_text(["A", "B", "C"])
    page.get_by_text("More documents").click()
    expect(page.locator("#details li .faint")).to_have_text([" A"] * 120)


def test_one_period_names_no_test(opened, papers, tmp_path):
    with pytest.warns(keyspan.KeyspanWarning, match="no trends"):
        report = keyspan.find_themes([paper | {"year": 2020} for paper in papers])
    report.save(tmp_path / "report.html")
    assert "test" not in opened(tmp_path / "report.html").inner_text("#details")

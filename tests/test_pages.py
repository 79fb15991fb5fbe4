"""The pages of `annotate` and `serve`, in a real browser."""

import csv
import json
import zipfile

import pytest
from conftest import EXAMPLES, read
from playwright.sync_api import expect, sync_playwright
from servers import started

import keyspan

MARKUP = "<img src=x onerror=alert(1)> <b>pump</b>"
expect.set_options(timeout=60_000)


@pytest.fixture
def tab(chromium):
    """Opens a server's page. No page may fail, or ask another address for anything."""
    faults = []

    def tab(server):
        page = browser.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        own = (str(server.base_url), "blob:")
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(server.address)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield tab
    assert faults == []


def press(page, *keys):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def enter(page, key, text):
    press(page, key)
    page.keyboard.type(text)
    press(page, "Enter")


def download(page, name, folder):
    with page.expect_download(timeout=120_000) as saving:
        page.get_by_role("button", name=name).click()
    saving.value.save_as(folder / saving.value.suggested_filename)
    return folder / name


def test_the_whole_job_on_the_excavators(tab, data, tmp_path, save):
    folder = data / "maintenance"
    with started("annotate", tmp_path / "project", folder / "excavators.csv") as server:
        page = tab(server)
        expect(page.locator("#tagged-words")).to_have_text("0.0%")

        for term, key in (("bucket", "2"), ("leak", "1"), ("replace", "3"), ("hydraulic", "2")):
            enter(page, "/", term)
            expect(page.locator("#term-name")).to_have_value(term)
            press(page, key)
        assert server.term("hyd")["type"] == "Item"
        press(page, "u")
        assert server.term("hyd")["state"] == "open"
        assert 0.2 < server.look("status")["coverage"]["documents"] < 0.6

        press(page, "i")
        page.set_input_files("#import-vocabulary", folder / "nestor-vocab-1g.csv")
        expect(page.locator("#message")).to_contain_text("imported")
        late = "BscStartDate,Asset,OriginalShorttext,PMType,Cost\n2012-01-02,A,Bucket bent,PM01,9\n"
        page.set_input_files("#import-documents", save("late.csv", late))
        expect(page.locator("#message")).to_contain_text("added 1 document")
        assert server.look("status")["coverage"]["documents"] > 0.95

        press(page, "d")
        page.locator("#document-text").dblclick(position={"x": 5, "y": 35})
        expect(page.locator("#document-state")).to_have_text("Not saved yet")
        for _ in range(6):
            enter(page, "a", "field repair")
            expect(page.locator("#absent [aria-pressed=true]").last).to_contain_text("field repair")
            press(page, "Enter")
        expect(page.locator("#training-state")).to_contain_text("trained on 5 documents")
        press(page, "r")
        expect(page.locator("#training-state")).to_contain_text("trained on 6 documents")
        expect(page.locator("#chart circle.score")).to_have_count(2)

        press(page, "o")
        page.select_option("#overview-amount", "Cost")
        page.select_option("#overview-column", "Asset")
        expect(page.locator("#grouped th[scope=row]")).to_have_count(5)
        page.locator("#frequent button", has_text="bucket").first.click()
        expect(page.locator("#document-tags")).to_contain_text("found with bucket")

        press(page, "i")
        with download(page, "table.csv", tmp_path).open(encoding="utf-8-sig") as stream:
            table = list(csv.DictReader(stream))
        assert (table[-1]["OriginalShorttext"], table[-1]["Item"]) == ("Bucket bent", "bucket")
        labels = read(download(page, "labels.jsonl", tmp_path))
        assert ["field repair" in one.keyphrases for one in labels] == [True] * 6
        assert "B-Item" in download(page, "tokens.iob", tmp_path).read_text()
        zipfile.ZipFile(download(page, "model.zip", tmp_path)).extractall(tmp_path)
        assert keyspan.load(tmp_path / "model").extract("Replace bucket tooth")


def test_a_stale_tab_shows_what_the_other_decided(tab, tmp_path):
    with started("annotate", tmp_path / "project", EXAMPLES / "plant-log.csv") as server:
        first, second = tab(server), tab(server)
        press(second)
        name = second.input_value("#term-name")
        press(first, "1")
        press(second, "2")
        expect(second.locator("#message")).to_contain_text("another tab")
        assert [
            (one["name"], one["type"]) for one in server.look("terms", only="accepted")["terms"]
        ] == [(name, "Problem")]


def test_markup_stays_text_in_the_workbench(tab, tmp_path, save):
    line = json.dumps({"id": MARKUP, "title": MARKUP, "text": f"😀 {MARKUP}", MARKUP: MARKUP})
    source = save("orders.jsonl", line)
    with started("annotate", tmp_path / "project", source, "--token", "a long secret") as server:
        page = tab(server)
        enter(page, "a", "pump")
        enter(page, "n", MARKUP)
        press(page, "2", "o")
        expect(page.locator("#frequent")).to_contain_text(MARKUP)
        press(page, "d")
        enter(page, "a", MARKUP)
        expect(page.locator("#document-text")).to_have_text(f"😀 {MARKUP}")
        expect(page.locator("img, main b:not([id])")).to_have_count(0)
        press(page, "Enter")


def test_pasted_text_is_highlighted(tab):
    with started("serve") as server:
        page = tab(server)
        text = f"😀 Graph neural networks. We train graph neural networks on {MARKUP}."
        page.fill("#text", text)
        expect(page.locator("#marked-text")).to_have_text(text)
        assert "graph neural networks" in "".join(page.locator("mark").all_inner_texts())
        expect(page.locator("img, b")).to_have_count(0)

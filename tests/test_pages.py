"""The pages of `annotate` and `serve`, in a real browser."""

import csv
import json
import zipfile

from browsing import decided, enter, in_each_browser, interfere, press, shown
from conftest import read, wait_for
from playwright.sync_api import expect
from servers import started

import keyspan

MARKUP = "<img src=x onerror=alert(1)> <b>pump</b>"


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
        expect(page.locator("#message")).to_contain_text("Imported")
        late = "BscStartDate,Asset,OriginalShorttext,PMType,Cost\n2012-01-02,A,Bucket bent,PM01,9\n"
        page.set_input_files("#import-documents", [save("empty.txt", ""), save("late.csv", late)])
        expect(page.locator(".upload .error")).to_contain_text("empty.txt")
        expect(page.locator(".upload .counts")).to_contain_text("1 new, 0 updated")
        page.locator(".upload .primary:enabled").click()
        expect(page.locator("#imports")).to_contain_text("late.csv")
        assert server.look("status")["coverage"]["documents"] > 0.95

        press(page, "d")
        for _ in range(6):
            enter(page, "a", "field repair")
            expect(page.locator("#chips [aria-pressed=true]").last).to_contain_text("field repair")
            press(page, "Enter")
        expect(page.locator("#training-state")).to_contain_text("trained on 5 documents")
        press(page, "r")
        expect(page.locator("#training-state")).to_contain_text("trained on 6 documents")
        expect(page.locator("#chart circle.score")).to_have_count(2)

        press(page, "o")
        page.select_option("#overview-amount", "Cost")
        page.select_option("#overview-rows", "Asset")
        expect(page.locator("#pivot tbody tr")).to_have_count(5)
        page.select_option("#overview-amount", "")
        press(page)
        bar = page.locator("#frequent .bar").first
        count = bar.locator("span").last.inner_text()
        bar.click()
        expect(page.locator("#found")).to_contain_text(f"{count} found")
        page.go_back()
        expect(page.locator("#overview-rows")).to_have_value("Asset")

        press(page, "i")
        with download(page, "table.csv", tmp_path).open(encoding="utf-8-sig") as stream:
            table = list(csv.DictReader(stream))
        assert (table[-1]["OriginalShorttext"], table[-1]["Item"]) == ("Bucket bent", "bucket")
        labels = read(download(page, "labels.jsonl", tmp_path))
        assert ["field repair" in label.keyphrases for label in labels] == [True] * 6
        assert "B-Item" in download(page, "tokens.iob", tmp_path).read_text()
        zipfile.ZipFile(download(page, "model.zip", tmp_path)).extractall(tmp_path)
        assert keyspan.load(tmp_path / "model").extract("Replace bucket tooth")


@in_each_browser
def test_two_tabs_walk_one_list_and_each_undoes_its_own(tab, plant):
    names = [row["name"] for row in plant.rows("terms")]
    first, second = tab(plant), tab(plant)
    press(first)
    press(second, "1", "1", "1")
    for _ in range(4):
        press(first, "2")
    assert "another tab" in shown(first, "#message")
    assert shown(first, ".rows [aria-selected=true]").startswith(names[4])
    assert shown(first, "#term-name") == names[4]
    theirs = dict.fromkeys(names[:3], "Problem")
    assert decided(plant) == theirs | {names[3]: "Item"}
    press(second, "u")
    assert decided(plant) == dict.fromkeys(names[:2], "Problem") | {names[3]: "Item"}
    press(second, "U")
    press(first, "u")
    assert decided(plant) == theirs
    press(first, "k")
    wait_for(lambda: "accepted as Problem" in (shown(first, "#elsewhere") or ""))
    press(first, "c", "3")
    assert decided(plant) == theirs | {names[2]: "Solution"}


@in_each_browser
def test_typing_ahead_of_a_slow_server_loses_no_letter(tab, plant):
    names, page = [row["name"] for row in plant.rows("terms")], tab(plant)
    press(page)
    interfere(page, "await new Promise((done) => setTimeout(done, 400))")
    page.keyboard.type("1nHydraulic pump\n2k3")
    press(page)
    assert decided(plant) == {names[0]: "Problem", "Hydraulic pump": "Solution"}
    page.keyboard.type("/belt\n2")  # its term is not on the screen yet
    press(page)
    assert len(decided(plant)) == 2


@in_each_browser
def test_a_selection_adds_a_phrase_and_a_long_one_hinders_nothing(tab, tmp_path, save):
    text = "Written in .NET for quantum computers. " + "It has many more words than that. " * 20
    with started("annotate", tmp_path / "project", save("paper.txt", text)) as server:
        page = tab(server)
        press(page, "d")

        def select(start, end):
            x1, y1, x2, y2 = page.evaluate(PLACES, [start, end - 1])
            page.mouse.move(x1, y1)
            page.mouse.down()
            page.mouse.move(x2, y2, steps=4)
            page.mouse.up()

        select(0, 600)
        assert "too long" in shown(page, "#message")
        page.click("#chips button")
        assert shown(page, "#saving") == "1 not saved"
        page.evaluate("() => getSelection().removeAllRanges()")
        select(11, 15)
        press(page, "a")
        page.keyboard.type("quantum computing")
        page.click("#save")
        press(page)
        saved = json.loads(server.exported("labels"))["keyphrases"]
        assert {".NET", "quantum computing"} <= set(saved)


PLACES = """(offsets) => offsets.flatMap((offset, isEnd) => {
  const walker = document.createTreeWalker(document.getElementById("document-text"), 4);
  while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, offset);
  range.setEnd(walker.currentNode, offset + 1);
  const { left, right, top, height } = range.getBoundingClientRect();
  return [isEnd ? right - 1 : left + 1, top + height / 2];
})"""


def test_an_unsaved_edit_is_marked_kept_and_undone_first(tab, plant):
    page = tab(plant)
    press(page, "d")
    press(page, "Enter")
    enter(page, "a", "my phrase")
    press(page, "u")
    assert (plant.look("status")["reviewed"], page.inner_text("#saving")) == (1, "Saved")

    press(page, "t")
    press(page, "2", "k")
    enter(page, "n", "renamed")
    press(page, "j", "e")
    page.fill("#type-rows input >> nth=0", "X")
    press(page, "Enter")
    expect(page.locator("dialog .error")).to_contain_text("cannot be called")
    expect(page.locator("#type-rows input").first).to_have_value("X")
    page.get_by_role("button", name="Cancel").click()
    page.reload()
    page.get_by_role("button", name="1 not saved").click()
    expect(page.locator("#term-name")).to_have_value("renamed")
    press(page, "Enter")
    assert decided(plant) == {"renamed": "Item"}


def test_a_held_key_or_a_double_click_decides_one_term(tab, plant):
    page = tab(plant)
    press(page)
    for _ in range(5):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.locator("#term-choices button").first.dblclick()
    press(page)
    assert len(decided(plant)) == 2


def test_a_change_whose_answer_is_lost_is_saved_once(tab, plant):
    page = tab(plant)
    press(page)
    interfere(page, "if (!window.isBack) throw new TypeError()")
    page.keyboard.type("12")
    expect(page.locator("#saving")).to_contain_text("2 changes will be saved")
    page.evaluate("window.isBack = true")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert list(decided(plant).values()) == ["Problem", "Item"]
    press(page, "u", "u")
    assert decided(plant) == {}


def test_the_place_and_the_search_outlive_a_reload(tab, plant):
    page = tab(plant)
    for _ in range(11):
        press(page, *"j" * 10)
    name = page.input_value("#term-name")
    page.reload()
    expect(page.locator("#term-name")).to_have_value(name)
    expect(page.locator(".rows [aria-selected=true]")).to_be_in_viewport()
    plant.decide("pump", "Item")
    enter(page, "/", "pump")
    page.reload()
    expect(page.locator("#term-about")).to_contain_text("Item")


def test_the_phrases_are_in_sight_on_a_narrow_screen_and_keep_the_focus(
    tab, tmp_path, save, abstracts
):
    with started("annotate", tmp_path / "project", save("a.txt", abstracts[0].text * 9)) as server:
        page = tab(server)
        page.set_viewport_size({"width": 420, "height": 700})
        press(page, "d")
        page.locator("#chips button").first.focus()
        assert page.evaluate("scrollY") == 0
        press(page, "Enter", "Enter")
        assert server.look("status")["reviewed"] == 0


def test_markup_stays_text_in_the_workbench(tab, tmp_path, save):
    line = json.dumps({"id": MARKUP, "title": MARKUP, "text": f"😀 {MARKUP}", MARKUP: MARKUP})
    source = save("orders.jsonl", line)
    with started("annotate", tmp_path / "project", source, "--token", "a long secret") as server:
        page = tab(server)
        enter(page, "a", "pump")
        enter(page, "n", MARKUP)
        press(page, "2")
        press(page, "o")
        expect(page.locator("#frequent")).to_contain_text(MARKUP)
        press(page, "d")
        enter(page, "a", MARKUP)
        expect(page.locator("#document-text")).to_have_text(f"😀 {MARKUP}")
        expect(page.locator("img, main b")).to_have_count(0)
        press(page, "Enter")


def test_pasted_text_is_highlighted(tab):
    with started("serve") as server:
        page = tab(server)
        text = f"😀 Graph neural networks. We train graph neural networks on {MARKUP}."
        page.fill("#text", text)
        expect(page.locator("#marked-text")).to_have_text(text)
        assert "graph neural networks" in "".join(page.locator("mark").all_inner_texts())
        expect(page.locator("img, b")).to_have_count(0)

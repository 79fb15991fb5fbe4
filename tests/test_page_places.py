"""The workbench keeps the user's place, and both tabs' words."""

import json

from browsing import decided, enter, interfere, press, shown
from playwright.sync_api import expect
from servers import started


def test_undo_works_after_a_reload_and_after_editing_the_types(tab, plant):
    page = tab(plant)
    press(page)
    press(page, "1")
    press(page, "e")
    page.fill("#type-rows input >> nth=0", "Fault")
    press(page, "Enter")
    assert list(decided(plant).values()) == ["Fault"]
    press(page, "u")
    page.reload()
    page.wait_for_selector("header")
    press(page, "u")
    assert decided(plant) == {}
    press(page, "2")
    assert list(decided(plant).values()) == ["Item"]


def test_changes_that_wait_for_the_server_outlive_a_reload(tab, plant):
    page = tab(plant)
    press(page)
    page.route("**/api/**", lambda asked: asked.abort())
    page.keyboard.type("123")
    expect(page.locator("#saving")).to_contain_text("3 changes")
    page.reload()
    expect(page.locator("body")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    expect(page.locator("#term-name")).to_be_visible()
    assert list(decided(plant).values()) == ["Problem", "Item", "Solution"]


def test_a_second_tab_shows_and_keeps_what_the_first_wrote(tab, plant):
    first, second = tab(plant), tab(plant)
    press(first)
    press(second)
    enter(second, "m", "ask the fitter")
    enter(first, "n", "seepage")
    enter(first, "m", "see manual")
    press(first, "1")
    expect(second.locator("#elsewhere")).to_contain_text("“seepage”, accepted as Problem")
    expect(second.locator("#elsewhere")).to_contain_text("see manual")
    press(second, "c", "Enter")
    [term] = plant.rows("terms", only="accepted")
    assert (term["name"], term["notes"]) == ("seepage", "see manual / ask the fitter")


def test_a_field_keeps_the_focus_when_a_save_lands(tab, plant):
    page = tab(plant)
    enter(page, "/", "hydraulic")
    page.keyboard.press("l")
    interfere(page, "await new Promise((done) => setTimeout(done, 200))")
    page.keyboard.type(" 2ahose clip\nmmee")  # parts a spelling, adds a term, and starts a note
    press(page)
    page.keyboard.type("ting notes")
    assert shown(page, "#term-notes:focus") == "meeting notes"


def test_an_added_term_opens_in_place_and_undo_returns(tab, plant):
    page = tab(plant)
    press(page)
    press(page, "j", "j")
    place = shown(page, "#term-name")
    enter(page, "a", "spare wheel")
    assert shown(page, "#term-name") == "spare wheel"
    press(page, "u")
    assert shown(page, "#term-name") == place
    assert "tab" not in page.inner_text("section") + page.inner_text("#message")
    press(page, "U")
    press(page, "2")
    assert (shown(page, "#term-name"), decided(plant)) == (place, {"spare wheel": "Item"})


def test_another_spelling_is_no_second_label(tab, tmp_path, save):
    note = save("note.txt", "Replace the hydraulic pump.")
    with started("annotate", tmp_path / "project", note) as server:
        page = tab(server)
        press(page, "d")
        chips = page.locator("#chips button").count()
        for typed in ("Hydraulic Pump", "hydraulic pumps"):
            enter(page, "a", typed)
        expect(page.locator("#chips button")).to_have_count(chips)
        page.locator("mark", has_text="hydraulic").dblclick(position={"x": 15, "y": 10})
        enter(page, "a", "...")
        assert "no word" in shown(page, "#message")
        page.fill("#phrase-new", "hydraulic-pumps")
        page.click("#save")
        press(page)
        saved = json.loads(server.exported("labels"))["keyphrases"]
        assert [label for label in saved if "hyd" in label.lower()] == [
            "hydraulic pump",
            "hydraulic",
        ]


def test_a_long_text_scrolls_by_keys_and_stays_where_it_is(tab, tmp_path, save, abstracts):
    paper = save("paper.txt", f"{abstracts[0].text}\n\n" * 40)
    with started("annotate", tmp_path / "project", paper) as server:
        page = tab(server)
        for width in (1200, 420):
            page.set_viewport_size({"width": width, "height": 700})
            page.reload()
            page.wait_for_selector("header")
            press(page, "d")
            text = page.locator("#document-text")
            tops = [text.bounding_box()["y"]]
            for key in ("PageDown", "Space"):
                press(page, key)
                tops.append(text.bounding_box()["y"])
            assert tops[0] - 200 > tops[1] > tops[2] + 200
            mark = page.locator("mark").last
            mark.click()
            place = mark.bounding_box()["y"]
            assert 0 < place < 700
            enter(page, "a", f"added at {width}")
            assert abs(mark.bounding_box()["y"] - place) < 100


def test_the_files_view_says_what_happened(tab, plant, save):
    page = tab(plant)
    press(page, "i")
    for said in ("Imported more.csv", "more.csv has nothing new"):
        page.set_input_files("#import-documents", save("more.csv", "description\nfan loose\n"))
        page.locator(".upload .primary:enabled").click()
        expect(page.locator("#message")).to_contain_text(said)
    page.locator(".import button").last.click()
    page.click("#purge")
    page.click("#erase")
    expect(page.locator("#message")).to_contain_text("Erased 1 document")
    expect(page.locator(".import")).to_have_count(1)

"""Two real tabs take random actions, while the server is slow or gone."""

import signal
from random import Random

import pytest
from browsing import LOG, press, shown
from conftest import wait_for
from servers import started

STEPS = 70
# Letters that are commands too, so that typing which strays from its field does harm.
WORDS = ["oxide", "tired", "used 2", "exit 1", "redo"]


class Tab:
    def __init__(self, page):
        self.page, self.is_cut_off = page, False
        self.confirmed = []  # the actions that the server said it had made
        page.route(
            "**/api/**", lambda asked: asked.abort() if self.is_cut_off else asked.continue_()
        )
        page.on("response", self._note)
        press(page)

    def _note(self, answer):
        body = answer.request.post_data_json if answer.request.post_data else {}
        adds_a_term = answer.url.endswith("terms?")  # which changes nothing if the term is there
        if answer.ok and body.get("action") and not adds_a_term:
            self.confirmed.append(body["action"])

    def type_into(self, key, field, text, meanwhile):
        """Type half, let whatever is on its way arrive, and type the rest."""
        page = self.page
        page.keyboard.press(key)
        if not page.locator(f"{field}:focus").count():
            assert page.locator("#lost-field").count()
            page.keyboard.type(text)
            return page.keyboard.press("Escape")
        page.keyboard.type(text[:2])
        meanwhile()
        page.wait_for_timeout(120)
        page.keyboard.type(text[2:])
        assert shown(page, f"{field}:focus") == text
        page.keyboard.press("Escape")

    def reload(self):
        self.page.reload()
        self.is_cut_off = False
        self.page.wait_for_selector("header")

    def settle(self):
        self.is_cut_off = False
        wait_for(lambda: "does not answer" not in self.page.inner_text("#saving"))
        press(self.page)


@pytest.mark.parametrize("seed", [0, 1])
def test_no_script_fails_no_typing_strays_and_nothing_confirmed_is_lost(seed, tab, tmp_path):
    random = Random(seed)
    with started("annotate", tmp_path / "project", LOG) as server:
        tabs = [Tab(tab(server)) for _ in range(2)]

        def go_on():
            server.process.send_signal(signal.SIGCONT)

        for _ in range(STEPS):
            own, draw = random.choice(tabs), random.random()
            keyboard = own.page.keyboard
            if draw < 0.35:
                for key in random.choices(["1", "2", "x", "r", "j", "k", "c", "Enter"], k=2):
                    keyboard.press(key)
            elif draw < 0.5:
                keyboard.press(random.choice("uuU"))
            elif draw < 0.75:
                server.process.send_signal(signal.SIGSTOP)  # so that a save lands in the typing
                keyboard.press(random.choice(["2", "u", "j"]))
                key, field = random.choice([("m", "#term-notes"), ("n", "#term-name")])
                try:
                    own.type_into(key, field, random.choice(WORDS), go_on)
                finally:
                    go_on()
            elif draw < 0.82:
                keyboard.press("a")
                keyboard.type(f"spare {random.choice(WORDS)}\n")
            elif draw < 0.92:
                own.reload()
            else:
                own.is_cut_off = not own.is_cut_off
            assert own.page.faults == []
            assert own.page.locator("dialog[open]").count() == 0
            assert own.page.inner_text("nav [aria-current]") == "Terms"

        for own in tabs:
            own.settle()
            assert "Loading" not in own.page.inner_text(".rows")
        terms = server.rows("terms", only="accepted")
        server.process.kill()
    with started("annotate", tmp_path / "project") as server:
        assert server.rows("terms", only="accepted") == terms != []
        assert server.look("status")["settings"]["types"] == ["Problem", "Item", "Solution"]
        for action in {action for own in tabs for action in own.confirmed}:
            # The server makes no action twice, and tells what it had changed.
            assert server.ask("POST", "/api/terms", {"phrase": "pump", "action": action})["changed"]

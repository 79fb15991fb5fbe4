"""An installed Firefox, with the few calls of Playwright's page that the shared tests use.

Playwright can drive only its own build.
"""

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

_KEYS = {"Enter": Keys.ENTER, "\n": Keys.ENTER}


class Firefox:
    def __init__(self, program):
        self.driver = Marionette(bin=program, app="fxdesktop", headless=True, port=0, gecko_log="-")
        self.driver.start_session()

    def new_page(self):
        return Page(self.driver)

    def close(self):
        self.driver.quit(in_app=False, clean=True)


class Page:
    def __init__(self, driver):
        self._driver, self._window = driver, driver.open("window", focus=True)["handle"]
        self.keyboard = self.mouse = self

    @property
    def _here(self):
        if self._driver.current_window_handle != self._window:
            self._driver.switch_to_window(self._window)
        return self._driver

    def goto(self, address):
        self._here.navigate(address)

    def close(self):
        self._here.close()
        self._driver.switch_to_window(self._driver.window_handles[0])

    def evaluate(self, function, argument=None):
        script = f"return ({function})(arguments[0])"
        return self._here.execute_script(script, [argument], sandbox=None)

    def click(self, selector):
        self._here.find_element("css selector", selector).click()

    def press(self, key):
        self.type([key])

    def type(self, keys):
        typed = "".join(_KEYS.get(key, key) for key in keys)
        self._here.actions.sequence("key", "keyboard").send_keys(typed).perform()

    def move(self, x, y, steps=1):
        self._pointer().pointer_move(round(x), round(y)).perform()

    def down(self):
        self._pointer().pointer_down().perform()

    def up(self):
        self._pointer().pointer_up().perform()

    def _pointer(self):
        return self._here.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

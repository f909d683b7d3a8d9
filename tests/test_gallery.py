"""figures/index.html, driven in headless Chromium from file://."""

import base64
import os
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from support import frames

TITLE = "<script>document.title = 'ran'</script>"


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        reason = "the gallery was not tested: install chromium and chromium-driver"
        pytest.fail(reason) if os.environ.get("MLFIGS_NEEDS_BROWSER") else pytest.skip(reason)
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    offline = ["disable-background-networking", "disable-component-update", "disable-sync"]
    for flag in ["headless", "disable-gpu", "window-size=1200,2000", *offline] + ["no-sandbox"] * (
        os.geteuid() == 0
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def test_the_gallery_works_offline(project, browser):
    tiny = {"train": {"iterations": 6, "learning_rate": 0.003}, "filmstrip": [0]}
    figures = {
        "第1回 #a": tiny
        | {"style": {"title": TITLE, "languages": ["en", "ja"], "themes": ["light", "dark"]}},
        "b": tiny | {"animation": {"formats": "webp"}, "style": {"formats": "svg"}},
    }
    project.configure({"style": {"width": 360}, "classification": figures}).build()
    browser.get((project.figures / "index.html").as_uri())
    wait = WebDriverWait(browser, 20, poll_frequency=0.02).until

    def shown(selector):
        return [
            one for one in browser.find_elements("css selector", selector) if one.is_displayed()
        ]

    assert (shown("h2")[0].text, browser.title) == (TITLE, "Figures")
    assert (
        browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
        == [360] * 25
    )

    shown("button[value=ja]")[0].click()
    shown("button[value=dark]")[0].click()
    sources = [image.get_attribute("src") for image in shown("img")]
    assert [source.endswith((".ja.dark.png", ".ja.dark.gif")) for source in sources] == [
        True
    ] * 5 + [False] * 5

    toggle, back, forward = shown(".player button")[:3]
    counter, decoded = (
        shown(".player")[0].find_element("tag name", "output"),
        frames(project.figures / "第1回 #a/boundary.ja.dark.gif"),
    )
    for button, frame in [(toggle, 0), (forward, 1), (forward, 2), (back, 1), (back, 0), (back, 6)]:
        button.click()
        wait(lambda _, frame=frame: counter.text == f"{frame + 1} / 7")
        url = browser.execute_script("return arguments[0].toDataURL()", shown("canvas")[0])
        png = base64.b64decode(url.partition(",")[2])
        np.testing.assert_array_equal(Image.open(BytesIO(png)).convert("RGB"), decoded[frame])
    forward.click()
    toggle.click()
    wait(lambda _: counter.text == "7 / 7")

    browser.set_permissions("clipboard-read", "granted")
    copy = shown("[data-copy]")[0]
    copy.click()
    wait(lambda _: copy.text == "Copied")
    clipboard = browser.execute_async_script("navigator.clipboard.readText().then(arguments[0])")
    assert clipboard == project.files()["第1回 #a/snippet.ja.md"].decode()
    assert browser.get_log("browser") == []
    assert (
        browser.execute_script(
            "return performance.getEntriesByType('resource').filter(one => /^http/.test(one.name))"
        )
        == []
    )

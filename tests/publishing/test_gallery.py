"""figures/index.html, driven in headless Chromium from file://."""

import base64
import shutil
import time
from io import BytesIO

import numpy as np
from PIL import Image
from selenium.webdriver.support.wait import WebDriverWait
from support import frames

TITLE = "<script>document.title = 'ran'</script>"


TINY = {"train": {"iterations": 6, "learning_rate": 0.003}, "filmstrip": [0]}


class Visit:
    def __init__(self, project, browser, config):
        project.configure({"style": {"width": 360}} | config).build()
        self.browser, self.run = browser, browser.execute_script
        self.wait = WebDriverWait(browser, 20, poll_frequency=0.02).until
        browser.get((project.figures / "index.html").as_uri())

    def shown(self, selector):
        found = (
            "return [...document.querySelectorAll(arguments[0])].filter(one => one.offsetParent)"
        )
        return self.run(found, selector)

    def canvas(self):
        url = self.run("return arguments[0].toDataURL()", self.shown("canvas")[0])
        return np.asarray(
            Image.open(BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
        )

    def copied(self, button):
        self.browser.set_permissions("clipboard-read", "granted")
        button.click()
        self.wait(lambda _: button.text == button.get_attribute("data-done"))
        return self.browser.execute_async_script(
            "navigator.clipboard.readText().then(arguments[0])"
        )


def test_choices_last_and_what_is_copied_follows_them(project, browser):
    style = {"title": TITLE + " $\\mu$", "languages": ["en", "ja"], "themes": ["light", "dark"]}
    figures = {
        "第1回 #a": TINY | {"style": style},
        "b": TINY | {"animation": {"formats": "webp"}, "style": {"formats": "svg"}},
    }
    page = Visit(project, browser, {"classification": figures})
    assert (page.shown("h2")[0].text, browser.title) == (TITLE + " μ", "Figures")
    assert len(page.shown("nav img")) == 2
    assert not [name for name in project.files() if name.endswith(".js")]
    page.wait(
        lambda _: all(
            page.run("return arguments[0].naturalWidth", one) for one in page.shown("img")
        )
    )
    assert (
        page.run("return [...document.images].filter(one => !one.offsetParent && one.naturalWidth)")
        == []
    )

    page.shown("button[value=ja]")[0].click()
    page.shown("button[value=dark]")[0].click()
    browser.refresh()
    sources = [image.get_attribute("src") for image in page.shown("section img")]
    assert [source.endswith(".ja.dark.png") for source in sources] == [True] * 4 + [False] * 4
    assert [page.shown(one)[0].text for one in ("h1", "summary")] == ["図", "設定"]
    snippet = page.copied(page.shown(".snippet button")[0])
    assert (snippet.count(".ja.dark."), snippet.count("![")) == (5, 5)
    assert page.copied(page.shown("figcaption button")[0]) == snippet.split("\n")[0]
    assert page.shown("figcaption a[download]")[0].get_attribute("href") == sources[0]
    page.wait(lambda _: page.shown("output")[1].text.startswith("Iteration"))
    assert browser.get_log("browser") == []


def test_pause_keeps_the_frame_that_was_showing(project, browser):
    animation = {"fps": 4, "intro_seconds": 0, "frames": 5, "hold_seconds": 0}
    figure = {
        "train": {"iterations": 90, "learning_rate": 0.003},
        "animation": animation,
        "pictures": "boundary",
    }
    page = Visit(project, browser, {"classification": {"a": figure}})
    decoded, steps = frames(project.figures / "a/boundary.gif"), project.metrics()["frames"]
    (toggle, back, forward), (counter,) = page.shown(".player button"), page.shown("output")
    page.wait(lambda _: counter.text == f"Iteration {steps[2]}")
    before = page.run(
        "const url = arguments[1].toDataURL(); arguments[0].click(); return url",
        toggle,
        page.shown("canvas")[0],
    )
    time.sleep(0.4)
    assert page.run("return arguments[0].toDataURL()", page.shown("canvas")[0]) == before
    frame = steps.index(int(counter.text.split()[1]))
    np.testing.assert_array_equal(page.canvas(), decoded[frame])
    for button, move in [(forward, 1), (back, -1), (back, -1)]:
        button.click()
        frame = (frame + move) % 5
        page.wait(lambda _, frame=frame: counter.text == f"Iteration {steps[frame]}")
        np.testing.assert_array_equal(page.canvas(), decoded[frame])

    shutil.rmtree(project.folder / "results")  # As in a fresh clone
    browser.refresh()
    page.wait(lambda _: page.shown("section img[src$='boundary.gif']"))


def test_an_animation_rests_if_it_does_not_loop_or_the_reader_wants_no_motion(project, browser):
    figure = TINY | {"animation": {"loop": False, "intro_seconds": 0}, "pictures": "boundary"}
    page = Visit(project, browser, {"classification": {"a": figure}})
    page.wait(lambda _: page.shown(".player button")[0].text == "Play")
    assert page.shown("output")[0].text == "Iteration 6"
    calm = {"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", calm)
    page = Visit(project, browser, {"classification": {"a": figure | {"animation": {"fps": 0.2}}}})
    page.wait(lambda _: page.shown("output")[0].text == "Iteration 6")
    assert page.shown(".player button")[0].text == "Play"


def test_on_a_phone_no_number_is_cut_and_the_header_covers_nothing(project, browser):
    phone = {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    studies = {name: {"data": {"n_repeat": 3, "n_test": 20}, "animation": False} for name in "ab"}
    style = {"width": 360, "languages": ["en", "ja"], "themes": ["light", "dark"]}
    studies["a"]["style"] = style
    page = Visit(project, browser, {"bias_variance": studies})
    assert page.run("return document.documentElement.scrollWidth") == 390
    assert page.run(
        "return arguments[0].every(one => one.scrollWidth <= one.clientWidth"
        " && one.getBoundingClientRect().right <= 390)",
        page.shown("td"),
    )
    page.shown("nav a")[1].click()
    under = page.run("return document.querySelector('header').getBoundingClientRect().bottom")
    assert (
        under
        <= page.run("return arguments[0].getBoundingClientRect().top", page.shown("h2")[1])
        < 200
    )
    first = page.shown("figcaption button")[0]
    assert (
        page.run("arguments[0].focus(); return arguments[0].getBoundingClientRect().top", first)
        >= under
    )

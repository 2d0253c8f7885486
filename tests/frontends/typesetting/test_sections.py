"""The HTML report and the page's Check tab, in a real browser on a phone's screen."""

import json
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from serving import served

LONG = " + ".join(f"{n}x^{n}" for n in range(2, 10))
CHAT = rf"""Sure! Here is the **working**.

1. We must solve $6z - 4 = 20$.
2. We add \( 20 + 4 = 16 \).

$$\text{{The number of all the apples in the large basket}} = 12 \cdot 3 = 36$$

\[ 2({LONG}) = {LONG} + {LONG} \]

<img src=x>
"""
SCROLLING = """[document.documentElement, ...document.querySelectorAll('.step > div, .link > div')]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).length"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_the_report_shows_an_answer_and_wraps(run, browser, tmp_path):
    rows = [{"id": "chat", "solution": CHAT}, {"text": f"2({LONG}) = {LONG} + {LONG} + 1"}]
    run("check", "-", "--html", tmp_path / "a.html", input="\n".join(map(json.dumps, rows)))
    page, asked = browser.new_page(viewport={"width": 360, "height": 1600}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    wrong = page.locator(".step", has=page.locator(".formula.wrong"))
    expect(wrong.locator(".error")).to_contain_text("step 2, line 4")
    expect(page.locator(".formula.right")).to_have_count(2)
    given = page.locator(".formula.quiet").first
    expect(given.locator(".tip")).to_be_hidden()
    given.focus()
    expect(given.locator(".tip")).to_be_visible()
    expect(page.locator(".link.refuted math").last).to_be_visible()
    assert page.evaluate(SCROLLING) == 0
    assert (page.locator("script, img, a").count(), len(asked)) == (0, 1)


def test_a_pasted_answer_needs_no_setting_and_is_stored_only_if_asked(lean, browser, tmp_path):
    def events():
        return httpx.post(f"{server.url}/page/graph", json={}).json()["last"]

    def check(text, shown):
        page.fill("#derivation", text)
        page.get_by_role("button", name="Check").click()
        expect(page.locator("#verdicts")).to_contain_text(shown, timeout=30_000)

    with served("--library", tmp_path) as server:
        page, trouble = browser.new_page(viewport={"width": 360, "height": 800}), []
        page.on("console", lambda message: trouble.append(message))
        page.goto(server.url)
        check(CHAT, "first error in line 4")
        expect(page.locator("#verdicts strong")).to_have_text("working")
        assert (page.locator(".invalid, img").count(), page.evaluate(SCROLLING)) == (0, 0)
        assert events() == 0
        page.get_by_label("Keep in the library").check()
        check("\n\nx + x = 2x", "provedline 3")
        assert events() > 0
        assert not [message.text for message in trouble if message.type == "error"]

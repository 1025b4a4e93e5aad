"""The console in headless Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.media import saved, spoken, writing

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MICROPHONE = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
PAGES = "/ /conversations /review /corrections /handoffs /knowledge /forms /try /team /docs".split()
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="Chromium is not installed, so the console is not seen in a browser"
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page(served):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET + MICROPHONE).new_page(
            base_url=served.url
        )
        complaints, requests = [], []
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto("/")
        expect(page.get_by_label("Name")).to_be_focused()
        page.keyboard.type("admin")
        page.keyboard.press("Tab")
        page.keyboard.type(f"{served.password}\n")
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        yield page
    assert complaints == []
    assert [url for url in requests if not url.startswith((served.url, "data:"))] == []


def test_a_declined_question_gets_its_answer_and_a_paraphrase_is_answered(served, page, chat):
    assert "couldn't find" in served.telegram.ask(chat, "Do you have a changing room?")["text"]
    page.get_by_role("link", name="Review queue").click()
    page.get_by_role("link", name="Fix Do you have a changing room").click()
    page.get_by_label("Write the right answer").fill("Yes, behind the workshop.")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("The answer is live")
    assert "behind the workshop" in served.telegram.ask(chat, "is there a room where i can get changed")["text"]


def test_a_transcript_shows_text_as_typed_with_photos_voice_and_the_trace(served, page, chat):
    telegram, hostile = served.telegram, "<img src=x onerror=alert(1)><script>alert(2)</script> {{7*7}}"
    telegram.ask(chat, hostile)
    telegram.ask(chat, None, photo=telegram.photo(saved(writing("Total £12.50"))), caption="what is the total")
    telegram.ask(chat, None, voice=telegram.file(spoken("Which helmet is the cheapest?"), duration=2))
    page.goto(f"/conversations?user={chat}")
    page.get_by_role("link", name=re.compile("cheapest")).click()
    expect(page.locator(".theirs").first).to_have_text(hostile)
    expect(page.locator(".theirs img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator("audio")).not_to_have_js_property("readyState", 0)
    for shown in ("Heard", "Understood as", "accessories.csv", "SELECT", "recogniser"):
        expect(page.locator(".trace[open]")).to_contain_text(shown)


def test_trying_the_bot_by_text_button_photo_and_microphone(page):
    page.goto("/try")
    last = page.locator(".ours").last
    page.get_by_label("Message").press_sequentially("hello\n")
    page.locator("#turns button").first.click()
    expect(last).to_contain_text("Source:")
    page.keyboard.type("how much is a full service\n")
    expect(last).to_contain_text("£75")
    expect(page.locator("#trace")).to_contain_text("handbook.md")
    page.get_by_label("Photo", exact=True).set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": saved(writing("Total £12.50"))}
    )
    page.get_by_label("Message").fill("what is the total")
    page.get_by_role("button", name="Send").click()
    expect(last).to_contain_text("12.50")
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop and send").click(delay=1500)
    expect(last).to_contain_text("could not hear")  # the stand-in microphone only beeps


@pytest.mark.parametrize("path", PAGES)
def test_every_page_fits_a_phone_and_has_a_dark_side(page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.goto(path).ok
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 23)")

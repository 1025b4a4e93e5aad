"""The console in headless Chromium."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console import Operator, is_declined
from tests.helpers import write
from tests.media import saved, spoken, writing
from tests.telegram_server import user_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MICROPHONE = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
PAGES = "/ /conversations /review /corrections /handoffs /knowledge /forms /try /team /docs".split()
PAGES += ["/suggestions", "/suggestions/import", "/telegram", "/knowledge/view?path=accessories.csv"]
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
        page.on(
            "console",
            lambda message: (
                message.type == "error" and "load resource" not in message.text and complaints.append(message.text)
            ),
        )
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


@pytest.fixture
def dialogs(page):
    """What the page asked. It is refused unless `dialogs.agree` is set."""

    class Asked(list):
        agree = False

    def answer(dialog):
        asked.append(dialog.message)
        dialog.accept() if asked.agree else dialog.dismiss()

    asked = Asked()
    page.on("dialog", answer)
    yield asked
    page.remove_listener("dialog", answer)


def upload(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def test_an_answer_is_written_without_losing_the_draft_and_edited_later(served, page, chat, dialogs):
    for text in ("Do you have a sauna?", "who won the chess olympiad"):
        assert is_declined(served.telegram.ask(chat, text)["text"])
    served.operator.group("sauna")
    page.get_by_role("link", name="Review queue").click()
    page.get_by_label("Merge Do you have a sauna").check()
    page.get_by_label("Merge who won the chess").check()
    page.get_by_role("button", name="Merge ticked groups").click()

    save, answer = page.get_by_role("button", name="Save answer"), page.get_by_label("Write the right answer")
    save.click()
    expect(page.locator("textarea + .mistake")).to_have_text("Write the answer first.")
    answer.fill("Yes, behind the workshop.")
    for wording in ("sauna", "chess"):
        page.get_by_role("checkbox", name=wording).uncheck()
    page.get_by_label("Search the knowledge").press_sequentially("opening hours\n")
    expect(page.locator("#found label").first).to_contain_text("Opening hours")
    page.get_by_role("button", name="Dismiss").click()
    assert "will not be kept" in dialogs[0]
    save.click()
    expect(page.locator("[data-field=wordings] + .mistake")).to_have_text("Tick at least one wording.")
    page.get_by_role("checkbox", name="sauna").check()
    save.dblclick()
    expect(page.get_by_role("status")).to_contain_text("The answer is live")
    assert "behind the workshop" in served.telegram.ask(chat, "do you have a sauna")["text"]
    page.reload()
    expect(page.get_by_role("link", name="Fix who won the chess")).to_be_visible()
    expect(page.get_by_role("status")).to_have_count(0)

    page.goto("/corrections?search=sauna")
    page.get_by_role("link", name="Edit Do you have a sauna").click()
    page.get_by_role("checkbox", name="sauna").uncheck()
    page.get_by_label("The question that users see").fill("Is there a steam room?")
    save.click()
    page.get_by_role("link", name="Edit Is there a steam room").click()
    expect(page.locator("main")).not_to_contain_text("sauna")


def test_a_tables_row_is_picked_from_the_queue_with_one_tap(served, page, chat):
    served.telegram.ask(chat, "is the Market pannier named after a town")
    served.operator.submit(f"/review/flag/{served.operator.last_turn(chat)}")
    page.goto("/review")
    group = page.get_by_role("listitem").filter(has_text="named after a town")
    group.get_by_role("button", name="Accessory: Market pannier").click()
    expect(group).to_have_count(0)
    reply = served.telegram.ask(chat, "is the Market pannier named after a town")["text"]
    assert reply.startswith("Accessory: Market pannier") and "accessories.csv" in reply


def test_a_live_handoff(served, page, chat):
    telegram, user = served.telegram, user_of(chat, first_name="Ada", last_name="Quill", username="ada_q")
    page.goto("/forms")
    for text in ("do you rent gondolas", "/person"):
        telegram.say(user, text)
        telegram.reply_in(chat)
    expect(page).to_have_title(re.compile(r"^\(\d+ waiting\) Forms"))
    page.locator("#waiting a").click()
    page.goto("/handoffs")
    page.get_by_role("link", name="Ada Quill @ada_q No answer to “do you rent gondolas”").click()

    box = page.get_by_label("Reply in person")
    box.fill("Hi Ada, gondolas are £20 a day.")
    place = box.bounding_box()
    page.get_by_role("button", name="Send").dblclick()
    expect(page.locator("#state")).to_have_text("active")
    box.fill("half a thought")
    for number in range(30):
        telegram.say(user, f"message {number}")
    expect(page.locator(".theirs").last).to_have_text("message 29")
    expect(page.locator(".theirs").last).to_be_in_viewport()
    assert [text.strip() for text in page.locator(".theirs").all_inner_texts()[2:]] == [
        f"message {n}" for n in range(30)
    ]
    assert (page.locator(".person").count(), box.input_value(), box.bounding_box()) == (1, "half a thought", place)

    page.context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#reply .mistake")).to_be_visible()
    expect(box).to_have_value("half a thought")
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_contain_text("signed out")
    page.context.add_cookies(cookies)
    expect(page.locator("#connection")).to_be_hidden()

    offered = served.operator.suggested()
    assert "do you rent gondolas" in offered and ">Hi, gondolas are £20 a day.<" in offered
    telegram.say(user, "/forget")
    expect(page.locator("main")).to_contain_text("has been erased")
    assert not re.search("gondola|Quill", page.locator("main").inner_text() + page.title())
    assert "gondola" not in served.operator.suggested()


def test_an_exported_chat_becomes_answers_only_when_accepted(served, page, chat):
    said = [
        ("Cy Young", "Do you true wheelbarrow wheels? I'm on 07700 900999"),
        ("Sam", "Cy, we do. Ring 01632 960111."),
    ]
    messages = [
        {"id": number, "type": "message", "date": "2026-05-01T10:00:00", "from": name, "from_id": name, "text": text}
        for number, (name, text) in enumerate(said, 1)
    ]
    page.goto("/suggestions/import")
    page.get_by_label("result.json").set_input_files(upload("notes.json", "[]"))
    page.get_by_role("button", name="Read the export").click()
    expect(page.locator("[type=file] + .mistake")).to_contain_text("not a chat")
    page.get_by_label("result.json").set_input_files(upload("result.json", json.dumps({"messages": messages})))
    page.get_by_role("button", name="Read the export").click()
    page.get_by_role("checkbox", name="Sam").check()
    page.get_by_role("button", name="Find their answers").click()

    card = page.locator("form.card").filter(has_text="wheelbarrow")
    expect(card.get_by_role("textbox", name=re.compile("^The answer"))).to_have_value("We do. Ring [phone].")
    assert not re.search(r"900999|Cy\b", card.inner_text())
    assert "We do" not in served.telegram.ask(chat, "Do you true wheelbarrow wheels?")["text"]
    card.get_by_role("button", name="Accept").click()
    expect(card.locator(".mistake")).to_contain_text("[phone]")
    card.locator("textarea").fill("We do, for £9.")
    card.get_by_label("The question that users see").fill("Do you true wheelbarrow wheels?")
    card.get_by_role("button", name="Accept").click()
    expect(card).to_have_count(0)
    assert "£9" in served.telegram.ask(chat, "do you true wheelbarrow wheels")["text"]


def test_a_files_page_shows_what_was_read_and_decides_who_sees_it(served, page, chat, dialogs):
    people = "Name,Phone,Email\n" + "".join(
        f"{name} Lowe,07700 90071{n},{name}@gmail.com\n"
        for n, name in enumerate(["Ada", "John", "Mary", "Peter", "Susan"])
    )
    page.goto("/knowledge")
    write(served.folder, {"knowledge/members.csv": people})
    page.get_by_role("link", name="members.csv Personal records are held back").click()
    expect(page.get_by_role("cell", name="07700 900712")).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    assert dialogs and "held back" in served.operator.settled()
    page.get_by_role("button", name="Restrict").click()
    expect(page.get_by_role("heading", name="staff/members.csv")).to_be_visible()
    expect(page.get_by_role("columnheader").first).to_contain_text("names the row")

    dialogs.agree = True
    page.get_by_label("Replace staff/members.csv").set_input_files(upload("new.csv", people.replace("Lowe", "Hale")))
    expect(page.get_by_role("cell", name="Mary Hale", exact=True)).to_be_visible()
    assert "900712" not in served.telegram.ask(chat, "what is Mary Hale's phone")["text"]
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("main")).to_contain_text("Seen by: everyone")
    served.operator.settled()
    assert "900712" in served.telegram.ask(chat, "what is Mary Hale's phone")["text"]
    page.get_by_role("button", name="Delete").click()
    page.wait_for_url("**/knowledge")
    expect(page.locator("#files")).not_to_contain_text("members.csv")


def test_a_double_click_keeps_the_new_password_and_a_mistake_keeps_its_input(served, page):
    page.goto("/team")
    name, add = page.get_by_label("Name to add to Operators"), page.get_by_role("button", name="Add").first
    name.fill("two words")
    add.click()
    expect(page.get_by_role("alert")).to_contain_text("no spaces")
    expect(name).to_have_value("two words")
    name.fill("dot")
    add.dblclick()
    with Operator(served.url, "dot", page.locator("#secret").inner_text()) as colleague:
        assert colleague.get("/team").url.path == "/team"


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
    for shown in ("Heard", "Understood as", "accessories.csv", "with the lowest Price", "recogniser"):
        expect(page.locator(".trace[open]")).to_contain_text(shown)


def test_trying_the_bot_by_text_button_photo_and_microphone(page):
    page.goto("/try")
    last = page.locator(".ours").last
    page.get_by_label("Message").press_sequentially("hello\n")
    page.locator("#buttons button").first.click()
    expect(last).to_contain_text("Source:")
    page.keyboard.type("how much is the Ridgeway\n")
    expect(last).to_contain_text("£1,150")
    expect(page.locator("#trace")).to_contain_text("handbook.md")
    page.get_by_label("Photo", exact=True).set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": saved(writing("Total £12.50"))}
    )
    page.get_by_label("Message").fill("what is the total")
    page.get_by_role("button", name="Send").click()
    expect(last).to_contain_text("12.50")
    expect(page.locator(".theirs img")).not_to_have_js_property("naturalWidth", 0)
    expect(last).to_be_in_viewport()
    expect(page.locator("#turns .trace")).to_have_count(4)
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop and send").click(delay=1500)
    expect(last).to_contain_text("could not hear")  # the stand-in microphone only beeps
    page.get_by_role("button", name="Clear the chat").click()
    expect(page.locator(".ours")).to_have_count(0)
    page.goto("/conversations?channel=console&search=total")
    expect(page.locator("#total")).to_have_text("1 turn")


@pytest.mark.parametrize("path", PAGES)
def test_every_page_fits_a_phone_and_has_a_dark_side(page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.goto(path).ok
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 23)")

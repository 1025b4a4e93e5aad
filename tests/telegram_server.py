"""A stand-in for the Bot API that enforces its documented offsets, limits and errors."""

import asyncio
import itertools
import json
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress

from aiohttp import ClientError, ClientSession, web

TOKEN = "4242:correct-horse-battery"
BOT = {"id": 4242, "is_bot": True, "first_name": "Test", "username": "test_bot"}


SILENCE = object()  # a fault: the call is never answered


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.code = code
        self.body = {"ok": False, "error_code": code, "description": description, "parameters": parameters}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def chat_of(chat_id):
    return {"id": chat_id, "type": "private" if chat_id > 0 else "group" if chat_id > -(10**12) else "supergroup"}


def supergroup_of(group):
    return group - 10**12


def in_the_name_of(chat, sender):
    """The fields of a message from an anonymous admin, if the sender is the chat, or else from a channel."""
    placeholder = user_of(1087968824 if sender == chat else 136817688, is_bot=True)
    return {"from": placeholder, "sender_chat": {"id": sender, "type": "supergroup" if sender == chat else "channel"}}


def user_of(user_id, **fields):
    return {"id": user_id, "is_bot": False, "first_name": f"User {user_id}", **fields}


class TelegramServer:
    def __init__(self):
        self.pending = []  # updates that no poll has confirmed
        self.calls = []
        self.faults = defaultdict(deque)  # errors for a method to raise first
        self.refusing = {}  # the error for every call about a chat
        self.members = set()
        self.admins = set()
        self.files = {}
        self.working_folder = None  # set for a self-hosted server, which leaves files there and serves none
        self.is_local = False  # --local: absolute paths, and no limit on their size
        self._messages = {}
        self._topics = set()
        self._sent = defaultdict(deque)
        self._notices = {}
        self._ids = itertools.count(1000)
        self._poll = None
        self.webhook = {}
        self.trusted = True  # or an SSL context, for a webhook with a certificate of its own
        self._posting = None
        self._changed = threading.Condition()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._handle)
        app.router.add_get("/file/bot{token}/documents/{path}", self._download)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def close(self):
        if self._posting:
            self._loop.call_soon_threadsafe(self._posting.cancel)
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    # What people do.

    def push(self, **update):
        update.setdefault("update_id", next(self._ids))
        self._loop.call_soon_threadsafe(self._arrive, update)
        return update

    def message(self, user, text=None, chat=None, **fields):
        content = {} if text is None else {"text": text}
        sender = user if isinstance(user, dict) else user_of(user)
        base = {"message_id": next(self._ids), "date": int(time.time()), "chat": chat_of(chat or sender["id"])}
        message = base | {"from": sender} | content | fields
        self._messages[message["chat"]["id"], message["message_id"]] = message
        if message.get("is_topic_message"):
            self._topics.add((message["chat"]["id"], message["message_thread_id"]))
        return message

    def file(self, data, **fields):
        """What a message says of a file that it holds. With no data, its download fails."""
        name = f"file{next(self._ids)}"
        self.files[name] = data
        return {"file_id": name, "file_unique_id": name, "file_size": len(data or b"")} | fields

    def photo(self, data):
        return [self.file(b"thumbnail", width=90, height=60), self.file(data, width=800, height=600)]

    def say(self, *args, **fields):
        return self.push(message=self.message(*args, **fields))["message"]

    def ask(self, user, text, chat=None, **fields):
        return self.reply_in(self.say(user, text, chat, **fields)["chat"]["id"])

    def react(self, message):
        """A first reaction is reported as an edit, with a fresh edit_date and no other sign."""
        self.push(edited_message=message | {"edit_date": int(time.time())})

    def migrate(self, group, is_announced=True):
        """The announcement is lost to a bot that is off for a day."""
        new = supergroup_of(group)
        self.members |= {(new, user) for chat, user in self.members if chat == group}
        moved = "Bad Request: group chat was upgraded to a supergroup chat"
        self.refusing[group] = ApiError(400, moved, migrate_to_chat_id=new)
        if is_announced:
            self.say(1, None, group, migrate_to_chat_id=new)
            self.say(1, None, new, migrate_from_chat_id=group, **in_the_name_of(new, new))
        return new

    def press(self, user, message, title, **changes):
        """Press the button whose title holds `title`, and return the notice that answers it."""
        button = next(button for button in buttons(message) if title in button["text"])
        query = {"id": str(next(self._ids)), "from": user_of(user), "chat_instance": "1", "message": message}
        query |= {"data": button["callback_data"]} | changes
        self.push(callback_query=query)
        self.wait_for(lambda: query["id"] in self._notices)
        return self._notices[query["id"]]

    def reply_in(self, chat):
        self.wait_for(lambda: self._sent[chat])
        return self._sent[chat].popleft()

    def unread(self, chat):
        return list(self._sent[chat])

    def called(self, method):
        return [fields for name, fields in self.calls if name == method]

    def wait_for(self, condition):
        with self._changed:
            assert self._changed.wait_for(condition, timeout=180), "the bot did not respond"

    # What the bot calls.

    def _arrive(self, *updates):
        self.pending += updates
        if self._poll and not self._poll.done():
            self._poll.set_result(None)
        if self.webhook and (not self._posting or self._posting.done()):
            self._posting = self._loop.create_task(self._post_pending())

    async def _post_pending(self):
        async with ClientSession(headers={"X-Telegram-Bot-Api-Secret-Token": self.webhook["secret_token"]}) as session:
            while self.pending:
                with suppress(ClientError):
                    async with session.post(self.webhook["url"], json=self.pending[0], ssl=self.trusted) as response:
                        if response.ok:
                            self._record(lambda: self.pending.pop(0))
                            continue
                await asyncio.sleep(0.2)

    async def _handle(self, request):
        method, form = request.match_info["method"], await request.post()
        fields = {key: value if isinstance(value, str) else value.file.read() for key, value in form.items()}
        self._record(lambda: self.calls.append((method, fields)))
        try:
            fault = self.refusing.get(int(fields.get("chat_id", 0)))
            if request.match_info["token"] != TOKEN:
                raise ApiError(401, "Unauthorized")
            topic = int(fields.get("chat_id", 0)), int(fields.get("message_thread_id", 0))
            if topic[1] and topic not in self._topics:
                raise ApiError(400, "Bad Request: message thread not found")
            if self.faults[method] and (fault := self.faults[method].popleft()) is SILENCE:
                await asyncio.sleep(60)
            elif fault:
                raise fault
            return web.json_response({"ok": True, "result": await getattr(self, f"api_{method}")(**fields)})
        except ApiError as error:
            return web.json_response(error.body, status=error.code)

    def _record(self, change):
        with self._changed:
            change()
            self._changed.notify_all()

    async def api_getMe(self):
        return BOT

    async def api_setWebhook(self, **webhook):
        self.webhook = webhook
        self._arrive()
        return True

    async def api_getWebhookInfo(self):
        return {"url": self.webhook.get("url", ""), "has_custom_certificate": False, "pending_update_count": 0}

    async def api_getUpdates(self, offset="0", **fields):
        if self.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        self.pending = [update for update in self.pending if update["update_id"] >= int(offset)]
        self._record(lambda: None)
        if self._poll and not self._poll.done():
            self._poll.set_exception(ApiError(409, "Conflict: terminated by other getUpdates request"))
        if not self.pending:
            self._poll = poll = self._loop.create_future()
            self._loop.call_later(min(50, int(fields["timeout"])), lambda: poll.done() or poll.set_result(None))
            await poll
        return self.pending[: int(fields.get("limit", 100))]

    async def api_sendMessage(self, chat_id, text="", entities="[]", reply_markup="{}", **fields):
        assert "parse_mode" not in fields
        if not text.strip():
            raise ApiError(400, "Bad Request: message text is empty")
        if units(text) > 4096:
            raise ApiError(400, "Bad Request: message is too long")
        if any(entity["offset"] + entity["length"] > units(text) for entity in json.loads(entities)):
            raise ApiError(400, "Bad Request: can't parse entities")
        shown = {"text": text, "entities": json.loads(entities), "reply_markup": json.loads(reply_markup) or None}
        if any(not 0 < len(button.get("callback_data", "url").encode()) <= 64 for button in buttons(shown)):
            raise ApiError(400, "Bad Request: BUTTON_DATA_INVALID")
        return self._deliver(int(chat_id), shown, fields)

    async def api_sendDocument(self, chat_id, document, **fields):
        content = fields.pop(document.removeprefix("attach://")).decode()
        return self._deliver(int(chat_id), {"content": content}, fields)

    async def api_sendVoice(self, chat_id, voice, **fields):
        content = fields.pop(voice.removeprefix("attach://"))
        assert content.startswith(b"OggS") and b"OpusHead" in content
        return self._deliver(int(chat_id), {}, fields, spoken=content)

    async def api_sendPhoto(self, chat_id, photo, **fields):
        return self._deliver(int(chat_id), {}, fields, picture=fields.pop(photo.removeprefix("attach://")))

    async def api_copyMessage(self, chat_id, from_chat_id, message_id, caption="", **fields):
        if not (original := self._messages.get((int(from_chat_id), int(message_id)))):
            raise ApiError(400, "Bad Request: message to copy not found")
        content = {name: original[name] for name in ("photo", "document", "video", "text") if name in original}
        shown = content if "text" in content else content | {"caption": caption}
        return {"message_id": self._deliver(int(chat_id), shown, fields)["message_id"]}

    async def api_getFile(self, file_id):
        data, path = self.files[file_id] or b"", f"documents/{file_id}"
        if len(data) > 20 * 2**20 and not self.is_local:
            raise ApiError(400, "Bad Request: file is too big")
        if self.working_folder:
            place = self.working_folder / TOKEN / path
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(data)
            path = str(place) if self.is_local else path
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(data), "file_path": path}

    async def _download(self, request):
        is_served = request.match_info["token"] == TOKEN and not self.working_folder
        data = self.files.get(request.match_info["path"]) if is_served else None
        return web.Response(status=404) if data is None else web.Response(body=data)

    def _deliver(self, chat, shown, fields, **uploads):
        message = self.message(BOT, chat=chat) | shown
        message["replies_to"] = json.loads(fields.get("reply_parameters", "{}")).get("message_id")
        if thread := fields.get("message_thread_id"):
            message |= {"message_thread_id": int(thread), "is_topic_message": True}
        self._record(lambda: self._sent[chat].append(message | uploads))
        return message

    async def api_answerCallbackQuery(self, callback_query_id, text=""):
        if len(text) > 200:
            raise ApiError(400, "Bad Request: MESSAGE_TOO_LONG")
        self._record(lambda: self._notices.update({callback_query_id: text}))
        return True

    async def api_sendMessageDraft(self, chat_id, draft_id, text, message_thread_id=None):
        if int(chat_id) < 0 or not int(draft_id):
            raise ApiError(400, "Bad Request: drafts need a private chat and an id")
        return True

    async def api_sendChatAction(self, **_):
        return True

    async def api_setMyCommands(self, commands, **_):
        for command in json.loads(commands):
            if not re.fullmatch("[a-z0-9_]{1,32}", command["command"]) or not 0 < len(command["description"]) <= 256:
                raise ApiError(400, "Bad Request: BOT_COMMAND_INVALID")
        return True

    async def api_getChatMember(self, chat_id, user_id):
        if (int(chat_id), int(user_id)) in self.admins:
            return {"status": "creator", "user": user_of(int(user_id)), "is_anonymous": True}
        status = "member" if (int(chat_id), int(user_id)) in self.members else "left"
        return {"status": status, "user": user_of(int(user_id))}


def buttons(message):
    return [button for row in (message["reply_markup"] or {}).get("inline_keyboard", []) for button in row]


def client_of(telegram):
    """To be entered with `async with`. aiogram takes seconds to import, and few tests need it in their own process."""
    from aiogram import Bot
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer

    return Bot(TOKEN, AiohttpSession(api=TelegramAPIServer.from_base(telegram.url))).context()

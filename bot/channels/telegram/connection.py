"""Reaching the Bot API."""

import asyncio
import re
from dataclasses import dataclass

import aiohttp_socks
from aiogram import Bot, exceptions, types
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.utils.token import TokenValidationError

from core.errors import AskwellError
from core.settings import Settings

WRONG_TOKEN = "Telegram does not accept this token. Copy it again from @BotFather into ASKWELL_TELEGRAM_TOKEN."
HAS_A_WEBHOOK = "This bot has a webhook, so Telegram will not let it poll. Set webhook_url, or call deleteWebhook."
# Failures that time may mend. aiogram lets those of a proxy through as they are.
PASSING: tuple[type[Exception], ...] = (
    exceptions.TelegramNetworkError,
    exceptions.TelegramServerError,
    exceptions.TelegramUnauthorizedError,  # replies wait for the new token
    exceptions.ClientDecodeError,  # a gateway's error page
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    EOFError,
    OSError,
)
_TRIES_AT_START = 4


@dataclass(frozen=True)
class Connection:
    api: Bot
    me: types.User


def webhook_secret(settings: Settings) -> str:
    return settings.webhook_secret.get_secret_value() if settings.webhook_secret else ""


def connect(settings: Settings) -> Connection:
    if settings.webhook_url and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", webhook_secret(settings)):
        raise AskwellError(
            "A webhook needs ASKWELL_WEBHOOK_SECRET, of letters, digits, _ and -, or anyone could pose as Telegram. "
            "`openssl rand -hex 24` makes one."
        )
    api = _client(settings)
    return Connection(api, asyncio.run(_identify(api)))


def _client(settings: Settings) -> Bot:
    if not settings.telegram_token:
        raise AskwellError(
            "No Telegram token is set. Get one from @BotFather and put ASKWELL_TELEGRAM_TOKEN=... in .env."
        )
    proxy = settings.telegram_proxy.get_secret_value() if settings.telegram_proxy else None
    try:
        session = AiohttpSession(proxy, api=TelegramAPIServer.from_base(settings.telegram_api))
    except ValueError:
        raise AskwellError("ASKWELL_TELEGRAM_PROXY must look like socks5://host:1080 or http://host:3128.") from None
    try:
        return Bot(settings.telegram_token.get_secret_value().strip(), session)
    except TokenValidationError:
        raise AskwellError(WRONG_TOKEN) from None


async def _identify(api: Bot) -> types.User:
    async with api.session:
        for attempt in range(_TRIES_AT_START):
            try:
                return await api.get_me(request_timeout=10)
            except (exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
                raise AskwellError(WRONG_TOKEN) from None
            except Exception as error:  # a proxy's failures are not aiogram's own
                cause = type(error.__cause__ or error).__name__
                await asyncio.sleep(getattr(error, "retry_after", attempt / 2))
    raise AskwellError(f"Telegram cannot be reached ({cause}). Check the connection and ASKWELL_TELEGRAM_PROXY.")


async def webhook_problem(api: Bot, settings: Settings) -> str:
    async with api.session:
        try:
            webhook = await api.get_webhook_info(request_timeout=10)
        except exceptions.AiogramError:
            return ""
    if webhook.url and not (settings.webhook_url or settings.database_url):  # a worker need not know of it
        return HAS_A_WEBHOOK
    if webhook.url and webhook.pending_update_count and webhook.last_error_message:
        return f"Telegram cannot deliver to webhook_url: {webhook.last_error_message}. Check the proxy in front of it."
    return ""

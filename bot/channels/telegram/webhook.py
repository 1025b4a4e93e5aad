"""Telegram posts each update, and posts it again until it gets a 200."""

import secrets

from aiogram import Bot, exceptions
from fastapi import APIRouter, HTTPException, Request

from bot.channels.telegram.connection import PASSING, webhook_secret
from bot.channels.telegram.receiver import UPDATE_TYPES, InboxFullError, Receiver
from bot.channels.waiting import persistently
from bot.store.schema import Json
from core.errors import AskwellError
from core.settings import Settings

PATH = "/telegram"


def is_from_telegram(request: Request, settings: Settings) -> bool:
    offered = request.headers.get("x-telegram-bot-api-secret-token", "").encode()
    secret = webhook_secret(settings).encode() if request.scope["path"] == PATH and settings.webhook_url else b""
    return bool(secret) and secrets.compare_digest(offered, secret)


async def register(api: Bot, settings: Settings) -> None:
    url, secret = settings.webhook_url.rstrip("/").removesuffix(PATH) + PATH, webhook_secret(settings)
    try:
        await persistently(
            lambda: api.set_webhook(url, secret_token=secret, allowed_updates=UPDATE_TYPES),
            (*PASSING, exceptions.TelegramRetryAfter),
        )
    except exceptions.TelegramAPIError as error:
        raise AskwellError(f"Telegram refuses webhook_url: {error.message}") from None


def routes(receiver: Receiver) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(PATH)
    async def take(update: Json) -> Json:
        try:
            await receiver.take([update])
        except InboxFullError:
            raise HTTPException(503, "Too many messages are waiting.") from None
        return {}

    return router

"""Telegram by long polling: poller, inbox, worker, outbox, sender."""

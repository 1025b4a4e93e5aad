import logging
import re

from core.settings import Settings


class RedactingFormatter(logging.Formatter):
    """aiohttp puts the whole address, token included, into its errors, and so into tracebacks."""

    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "<secret>")
        return text


def start_logging(settings: Settings) -> None:
    given = [
        secret.get_secret_value().strip() for secret in (settings.telegram_token, settings.telegram_proxy) if secret
    ]
    # The part after the colon, since the colon itself may be percent-encoded; of a proxy, its password.
    secrets = [found[1] for secret in given if (found := re.search(r":([^:/@]{4,})(?:@|$)", secret))]
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("bot", "retrieval"):
        logging.getLogger(package).setLevel(logging.INFO)

import logging

from bot.cli.log_setup import start_logging
from core.settings import Settings


def test_a_short_password_stays_out_of_the_log(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    for name in ("bot", "retrieval"):
        monkeypatch.setattr(logging.getLogger(name), "level", logging.getLogger(name).level)
    start_logging(Settings(telegram_proxy="http://ann:k7xq@localhost:3128"))
    logging.getLogger("aiohttp").warning("Refused %s", "ann%3Ak7xq")
    logged = capsys.readouterr().err
    assert "Refused ann%3A<secret>" in logged
    assert "k7xq" not in logged

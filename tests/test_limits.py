"""Input past a limit is refused by name, in a process that is held to little memory and processor time."""

import json
import resource
import subprocess
import zipfile

import numpy as np
from PIL import Image

from core import limits
from tests.helpers import ASKWELL
from tests.media import recording


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def test_each_refusal_names_its_limit(tmp_path):
    (tmp_path / "bot/knowledge").mkdir(parents=True)
    (tmp_path / "bot/knowledge/rows.csv").write_text("a,b\n" + "1,2\n" * (limits.TABLE_ROWS + 1))
    with (tmp_path / "bot/knowledge/huge.txt").open("wb") as file:
        file.truncate(5 * 2**30)
    with (
        zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        for _ in range(501):
            member.write(bytes(2**20))
    Image.new("1", (30_000, 30_000)).save(tmp_path / "bomb.png")
    (tmp_path / "long.flac").write_bytes(recording(np.zeros(16_000 * 600), "flac", "flac"))
    refused = {
        "4096": {"text": "a " * 500_000},
        "500 MB": {"document": "bomb.docx"},
        "64 megapixels": {"image": "bomb.png"},
        "3 minutes": {"voice": "long.flac"},
        "20 MB": {"document": "bot/knowledge/huge.txt"},
        "10": {"image": ["bomb.png"] * 11},
    }
    lines, command = "\n".join(map(json.dumps, refused.values())), [ASKWELL, "ask", "--jsonl", "--bot", "bot"]
    result = subprocess.run(command, input=lines, cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap)
    for limit, reply in zip(refused, map(json.loads, result.stdout.splitlines()), strict=True):
        assert reply["status"] == "declined" and limit in reply["text"]
    assert "limit of 1,000,000 rows" in result.stderr and "limit of 100 MB" in result.stderr


def test_tables_that_take_too_long_decline(customer, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_SECONDS", -1)
    assert customer("which helmet is the cheapest").route != "graph"

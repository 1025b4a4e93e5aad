"""Pictures and recordings, made on the spot."""

import io
import shutil
import subprocess
from functools import cache

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from bot.turn.exchange import Media
from core.models import tesseract
from core.models.budget import Budget
from core.models.speaker import Speaker

needs_cyrillic = pytest.mark.skipif(
    not (tesseract.is_installed() and shutil.which("espeak-ng")), reason="needs the packages that .ci/run installs"
)

RECEIPT = """Marlow Hardware Ltd
14 Bridge Street,
Reading RG1 2LU
Tel: 0118 496 0123
Date: 12/03/2026 14:05
Order no: A-7731
Hammer\t$12.50
Nails\t$3.20
Subtotal\t$15.70
VAT\t$3.14
Total\t$18.84
Cash\t$20.00
Change\t$1.16"""


def writing(text, ink="black", paper="white"):
    lines = text.split("\n")
    font = ImageFont.load_default(28) if max(text) < "Ѐ" else ImageFont.truetype("DejaVuSans.ttf", 28)
    image = Image.new("RGBA" if paper == (0, 0, 0, 0) else "RGB", (760, 60 + 44 * len(lines)), paper)
    for number, line in enumerate(lines):
        for column, cell in enumerate(line.split("\t")):
            ImageDraw.Draw(image).text((30 + 450 * column, 30 + 44 * number), cell, ink, font)
    return image


def ball(colour):
    image = Image.new("RGB", (400, 400), "white")
    ImageDraw.Draw(image).ellipse((80, 80, 320, 320), colour)
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@cache
def _speaker():
    return Speaker("en_US-ljspeech-medium", Budget(2))


@cache
def spoken(text):
    if not text.isascii():
        return subprocess.run(["espeak-ng", "-v", "ru", "-s", "140", "--stdout", text], capture_output=True).stdout
    voice = _speaker().load()
    voice.config.noise_scale = voice.config.noise_w_scale = 0  # the same sound every time
    return _speaker().voice_note(text)


def recording(samples, container="wav", codec="pcm_s16le"):
    frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.float32)[None], format="flt", layout="mono")
    frame.sample_rate, output = 16_000, io.BytesIO()
    with av.open(output, "w", format=container) as file:
        stream = file.add_stream(codec, rate=16_000, layout="mono")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return output.getvalue()


def voice(data):
    return [Media(kind="voice", name="voice", data=spoken(data) if isinstance(data, str) else data)]


def photos(*images):
    return [Media(kind="photo", name="photo", data=one if isinstance(one, bytes) else saved(one)) for one in images]


def document(name, data):
    return [Media(kind="document", name=name, data=data)]

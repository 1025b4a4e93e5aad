from pathlib import Path

from core import limits
from core.answers import Place
from core.files.blocks import Block
from core.files.perception import Perception
from core.media.audio import decode_audio


def read_recording(path: Path, perception: Perception) -> list[Block]:
    heard = perception.recogniser.hear(decode_audio(path.read_bytes(), limits.RECORDING_SECONDS))
    return [
        Block("paragraph", speech.text, place=Place("time", f"{speech.start // 60:.0f}:{int(speech.start) % 60:02}"))
        for speech in heard
    ]

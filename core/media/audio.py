"""Sound in and out, through PyAV, which carries its own codecs."""

import io

import av
import numpy as np

from core.errors import RefusedMediaError
from core.models.network import Floats

RATE = 16_000
# Left to itself FFmpeg also opens playlists, which name other files and addresses.
_CONTAINERS = "ogg,mp3,mov,wav,flac,matroska,aac,amr,aiff,asf,caf,avi"


def decode_audio(data: bytes, most_seconds: int) -> Floats:
    """Mono samples. They are counted as they come, since a file's header may claim any length."""
    resampler, pieces, samples = av.AudioResampler("flt", "mono", RATE), [], 0
    try:
        with av.open(io.BytesIO(data), "r", options={"format_whitelist": _CONTAINERS}) as file:
            for frame in file.decode(audio=0):
                pieces += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
                samples += frame.samples
                if samples > most_seconds * frame.sample_rate:
                    minutes = most_seconds // 60
                    raise RefusedMediaError(
                        f"it is over the limit of {minutes} minutes", "audio_too_long", limit=minutes
                    )
            pieces += [piece.to_ndarray()[0] for piece in resampler.resample(None)]
    except (av.FFmpegError, IndexError, ValueError):
        raise RefusedMediaError("it is damaged or holds no sound", "audio_damaged") from None
    return np.concatenate([np.zeros(0), *pieces], dtype=np.float32)


def encode_voice_note(samples: Floats, rate: int) -> bytes:
    """Ogg/Opus, which Telegram shows as a voice note."""
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate, output = rate, io.BytesIO()
    with av.open(output, "w", format="ogg") as file:
        stream = file.add_stream("libopus", rate=48_000, layout="mono", bit_rate=32_000)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return output.getvalue()

"""Speech to text, by OpenAI's Whisper on CTranslate2."""

import math
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from core.models.gpu import ctranslate_options
from core.models.lazy import Model
from core.models.network import Floats

_RATE, _FRAMES_A_SECOND = 16_000, 100
_SHORTEST_WINDOW, _FULL_WINDOW, _MARGIN = 15, 30, 2  # seconds; under 15 the encoder starts to mishear
_UNSURE, _NOISE = -0.65, -1.1  # mean log-probability of a token
_LOOPING = 2.0  # a text that compresses this well is repeating itself
_TOKENS_A_SECOND = 10
_PROMPT_TOKENS = 48
_FAVOUR = 10  # how much likelier another language must sound than an expected one


@dataclass(frozen=True)
class Speech:
    text: str
    language: str
    start: float  # seconds
    score: float


@dataclass(frozen=True)
class _Whisper:
    network: Any
    tokenizer: Tokenizer
    spectrogram: Any


class Recogniser(Model[_Whisper]):
    task = "hear"

    def _open(self, folder: Path) -> _Whisper:
        from ctranslate2.models import Whisper
        from faster_whisper.feature_extractor import FeatureExtractor

        network = Whisper(str(folder), **ctranslate_options(self._budget))
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return _Whisper(network, tokenizer, FeatureExtractor(feature_size=network.n_mels))

    def hear(self, samples: Floats, favoured: Collection[str] = (), terms: Sequence[str] = ()) -> list[Speech]:
        """Each stretch of speech. Silence and noise give none."""
        heard: list[Speech] = []
        for start, end in _stretches(samples):
            clip = samples[start:end]
            window = min(_FULL_WINDOW, max(_SHORTEST_WINDOW, math.ceil(len(clip) / _RATE) + _MARGIN))
            text, language, score = self._decode(clip, window, favoured, terms)
            if score < _UNSURE and window < _FULL_WINDOW:
                text, language, score = self._decode(clip, _FULL_WINDOW, favoured, terms)
            if score > _NOISE and any(map(str.isalnum, text)):
                heard.append(Speech(text, language, start / _RATE, score))
        return heard

    def _decode(
        self, clip: Floats, window: int, favoured: Collection[str], terms: Sequence[str]
    ) -> tuple[str, str, float]:
        from ctranslate2 import StorageView

        whisper = self.load()
        frames = whisper.spectrogram(np.pad(clip, (0, window * _RATE - len(clip))))[:, : window * _FRAMES_A_SECOND]
        with self._budget.long_turn(self.role):
            encoded = whisper.network.encode(StorageView.from_array(np.ascontiguousarray(frames[None])))
            language = _language(whisper, encoded, favoured)
            prompt = _prompt(whisper, language, terms)
            most = min(448, 2 * (len(prompt) + _TOKENS_A_SECOND * (1 + len(clip) // _RATE)))
            result = whisper.network.generate(encoded, [prompt], beam_size=1, max_length=most, return_scores=True)[0]
        text = whisper.tokenizer.decode(result.sequences_ids[0]).strip()
        is_looping = len(text.encode()) > _LOOPING * len(zlib.compress(text.encode())) and _repeats(text)
        return text, language, -math.inf if is_looping else result.scores[0]


def _stretches(samples: Floats) -> Iterator[tuple[int, int]]:
    """Speech, cut at pauses into pieces that fit the encoder. Whisper would put words to the rest."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    longest = _FULL_WINDOW - _MARGIN
    options = VadOptions(min_speech_duration_ms=150, max_speech_duration_s=longest, min_silence_duration_ms=600)
    spans = get_speech_timestamps(samples, options) if len(samples) else []
    while spans:
        fitting = [span for span in spans if span["end"] - spans[0]["start"] <= longest * _RATE] or spans[:1]
        yield fitting[0]["start"], fitting[-1]["end"]
        spans = spans[len(fitting) :]


def _language(whisper: _Whisper, encoded: Any, favoured: Collection[str]) -> str:
    if not whisper.network.is_multilingual:
        return "en"
    chances = {token[2:-2]: chance for token, chance in whisper.network.detect_language(encoded)[0]}
    return max(chances, key=lambda language: chances[language] * (_FAVOUR if language in favoured else 1))


def _prompt(whisper: _Whisper, language: str, terms: Sequence[str]) -> list[str]:
    """Names that Whisper has just "heard" are spelt the same way again. Those in another script would mislead it."""
    fitting = [term for term in terms if language == "ru" or term.isascii()]
    earlier = whisper.tokenizer.encode(f" {', '.join(fitting)}.", add_special_tokens=False).tokens[:_PROMPT_TOKENS]
    task = [f"<|{language}|>", "<|transcribe|>"] if whisper.network.is_multilingual else []
    return [*(["<|startofprev|>", *earlier] if fitting else []), "<|startoftranscript|>", *task, "<|notimestamps|>"]


def _repeats(text: str) -> bool:
    """Cyrillic compresses well in any case, at two bytes a letter."""
    found = text.lower().split()
    return len(set(found)) < len(found) / 2 or max(map(len, found)) > 60

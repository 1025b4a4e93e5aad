"""One photo, and what has been worked out about it so far."""

import io
from functools import cached_property

import numpy as np

from core.media.layout import Row
from core.models.network import Floats
from core.models.registry import Models
from core.models.viewer import Sighting

_PLAIN_BACKGROUND = 0.55
_WORDS_OF_A_TEXT = 2


class Photo:
    def __init__(self, data: bytes, models: Models) -> None:
        from core.media.images import decode_image

        self._image, self._models = decode_image(data), models
        self._sightings: dict[str, Sighting] = {}

    def ask(self, question: str) -> Sighting:
        if question not in self._sightings:
            self._sightings[question] = self._models.viewer.ask(self._features, question)
        return self._sightings[question]

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        self._image.save(file, "JPEG")
        return file.getvalue()

    @cached_property
    def rows(self) -> list[Row]:
        return self._models.ocr.read(self._image)

    @property
    def text(self) -> str:
        return "\n".join(row.text for row in self.rows)

    @cached_property
    def is_writing(self) -> bool:
        """A page, a label or a screenshot.

        Reading takes a second, so a picture with no plain background is not tried.
        """
        greys = np.asarray(self._image.resize((96, 96), resample=0).convert("L")) // 8
        in_one_shade = np.convolve(np.bincount(greys.ravel(), minlength=32), np.ones(4)).max() / greys.size
        return bool(in_one_shade > _PLAIN_BACKGROUND) and len(self.text.split()) >= _WORDS_OF_A_TEXT

    @cached_property
    def _features(self) -> Floats:
        return self._models.viewer.features(self._image)

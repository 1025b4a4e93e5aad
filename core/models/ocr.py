"""The text in a picture. RapidOCR reads Latin and Chinese, and what it garbles goes to Tesseract."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core.errors import RefusedMediaError
from core.media.layout import Piece, Row, in_rows
from core.models.budget import Budget
from core.models.tesseract import read_cyrillic
from core.text.frequency import RARE, zipf
from core.text.words import CYRILLIC, HAN

if TYPE_CHECKING:
    from PIL.Image import Image

_LEGIBLE = 0.7
_LONGEST_SIDE = 1600
_SUSPECT_SHARE, _GARBLED_SHARE = 0.15, 0.5
_LOOK_ALIKES = str.maketrans("ABCEHKMOPTXYaceopxy346", "АВСЕНКМОРТХУасеорхузчб")

Boxes = list[tuple[Any, str, float]]  # four corners, the text and its score


class Ocr:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def read(self, image: "Image") -> list[Row]:
        with self._budget.long_turn("OCR"):
            image, boxes = self._upright(image)
            suspect = [box for box in boxes if _is_garbled(box)]
            share = _width(suspect) / (_width(boxes) or 1)
            if share > _SUSPECT_SHARE:
                cyrillic = read_cyrillic(image)
                if any(
                    CYRILLIC.match(word) and len(word) > 2 and zipf(word.lower()) > RARE for word in _words(cyrillic)
                ):
                    return in_rows(cyrillic)
                if share > _GARBLED_SHARE:
                    raise RefusedMediaError("its text is not legible", "illegible")
        return in_rows(_levelled([box for box in boxes if box[2] >= _LEGIBLE and not _is_garbled(box)]))

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        options = {
            "Global.log_level": "error",
            "Global.text_score": 0,
            "Global.use_cls": False,
            "Global.max_side_len": _LONGEST_SIDE,
            "Det.limit_side_len": 320,
            "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
            "EngineConfig.onnxruntime.intra_op_num_threads": self._budget.threads,
        }
        return RapidOCR(params=options)

    def _upright(self, image: "Image") -> tuple["Image", Boxes]:
        """A page may have been scanned on its side or upside down."""
        boxes = self._boxes(image)
        if sum(_sides(corners)[1] > 2 * _sides(corners)[0] for corners, _, _ in boxes) > len(boxes) / 2:
            image = image.rotate(90, expand=True)
            boxes = self._boxes(image)
        if _score(boxes) < 0.85 and _score(turned := self._boxes(image.rotate(180))) > _score(boxes) + 0.15:
            return image.rotate(180), turned
        return image, boxes

    def _boxes(self, image: "Image") -> Boxes:
        """Boxes that read as nothing are kept, since that is what a line of Cyrillic reads as."""
        engine = self._engine
        if min(image.size) * _LONGEST_SIDE < 16 * max(_LONGEST_SIDE, *image.size) or min(image.size) < 8:
            return []
        pixels, scaling = engine.preprocess_img(np.ascontiguousarray(np.asarray(image)[:, :, ::-1]))
        found, _, read, _ = engine.run_ocr_steps(pixels, scaling)
        return list(zip(found.boxes, read.txts, read.scores, strict=True)) if read.txts else []


def _is_garbled(box: tuple[Any, str, float]) -> bool:
    """Cyrillic comes out with full confidence, either with its letters left out or as Latin look-alikes."""
    corners, text, _ = box
    width, height = _sides(corners)
    letters = len(text.strip()) + len(re.findall(f"[{HAN}]", text))
    is_look_alike = any(
        re.fullmatch("[а-я]+", russian := word.translate(_LOOK_ALIKES).lower()) and zipf(russian) > zipf(word.lower())
        for word in re.findall(r"\b[A-Za-z]\w{2,}", text)
    )
    return is_look_alike or (width > 2.5 * height and letters < width / height * (1.3 if text[:1] == " " else 0.8))


def _levelled(boxes: Boxes) -> list[Piece]:
    slopes = [(c[1][1] - c[0][1]) / (c[1][0] - c[0][0]) for c, _, _ in boxes if c[1][0] - c[0][0] > 4 * _sides(c)[1]]
    tilt = float(np.median(slopes or [0]))
    return [
        Piece(text.strip(), c[:, 0].min(), c[:, 0].max(), c[:, 1].mean() - tilt * c[:, 0].mean(), _sides(c)[1])
        for c, text, _ in boxes
        if text.strip()
    ]


def _words(pieces: list[Piece]) -> list[str]:
    return re.findall(r"\w+", " ".join(piece.text for piece in pieces))


def _sides(corners: Any) -> tuple[float, float]:
    return float(np.linalg.norm(corners[1] - corners[0])), float(np.linalg.norm(corners[3] - corners[0]))


def _width(boxes: Boxes) -> float:
    return sum(_sides(corners)[0] for corners, _, _ in boxes)


def _score(boxes: Boxes) -> float:
    return float(np.mean([score for _, _, score in boxes] or [1]))

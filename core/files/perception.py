"""What the readers of scans and recordings are lent."""

from dataclasses import dataclass

from core import limits
from core.errors import RefusedMediaError
from core.models.ocr import Ocr
from core.models.whisper import Recogniser


@dataclass(frozen=True)
class Perception:
    ocr: Ocr
    recogniser: Recogniser
    most_pages: int = limits.PAGES
    most_scans: int = limits.SCANNED_PAGES

    def check(self, pages: int, scans: int) -> None:
        for count, limit, what in ((pages, self.most_pages, "pages"), (scans, self.most_scans, "scans")):
            if count > limit:
                unit = "pages" if what == "pages" else "scanned pages"
                raise RefusedMediaError(f"it is over the limit of {limit} {unit}", f"too_many_{what}", limit=limit)

"""Pictures, upright and on a plain background."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from PIL import Image, ImageOps

from core import limits
from core.errors import RefusedMediaError

_FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1")
_MOST_PIXELS_KEPT = 4_000_000

if find_spec("pillow_heif"):
    import_module("pillow_heif").register_heif_opener()
    _FORMATS.append("HEIF")
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # the limit here is lower


def decode_image(data: bytes, page: int = 0) -> Image.Image:
    with _opened(data) as file:
        return _page(file, page)


def page_count(data: bytes) -> int:
    with _opened(data) as file:
        return getattr(file, "n_frames", 1) if file.format == "TIFF" else 1


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            yield file
    except Image.DecompressionBombError:
        millions = limits.PIXELS // 1_000_000
        raise RefusedMediaError(
            f"it is over the limit of {millions} megapixels", "image_too_large", limit=millions
        ) from None
    except Exception:  # decoders of damaged files raise anything at all
        if data[4:12] in _HEIC_BRANDS and "HEIF" not in _FORMATS:
            raise RefusedMediaError('HEIC needs an extra: pip install ".[heic]"', "image_heic") from None
        raise RefusedMediaError("it is damaged or not a picture", "image_damaged") from None


def _page(file: Image.Image, number: int) -> Image.Image:
    file.seek(number)
    if file.width * file.height > limits.PIXELS:
        raise Image.DecompressionBombError
    scale = min(1, (_MOST_PIXELS_KEPT / (file.width * file.height)) ** 0.5)
    file.draft(None, (max(1, round(scale * file.width)), max(1, round(scale * file.height))))
    image = ImageOps.exif_transpose(file)
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = _flattened(image.convert("RGBA")) if image.has_transparency_data else image.convert("RGB")
    longest = round(scale * max(file.size)) if image.width * image.height > _MOST_PIXELS_KEPT else max(image.size)
    image.thumbnail((longest, longest))
    return image


def _flattened(image: Image.Image) -> Image.Image:
    """White lettering on nothing would vanish on white."""
    brightness, opacity = np.asarray(image.convert("LA")).transpose(2, 0, 1)
    is_pale = opacity.any() and np.median(brightness[opacity > 0]) > 200
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if is_pale else "white"), image).convert("RGB")

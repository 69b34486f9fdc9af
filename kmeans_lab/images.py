"""Photographs as points: read one, and repaint it with a palette that k-means chooses."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from kmeans_lab.estimator import KMeans
from kmeans_lab.tables.files import read_file
from kmeans_lab.validation import Labels

Pixels = NDArray[np.uint8]  # (height, width, 3) for an image, (k, 3) for a palette

MOST_PIXELS = 65_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"]


def read_image(source: Any, longest: int | None = 640) -> Pixels:
    """A picture as red, green and blue from 0 to 255: upright, and on white where transparent.

    It is shrunk until no side is longer than `longest` pixels; None keeps every pixel.
    """
    name, data = read_file(source)
    too_large = f"{name} has more than {MOST_PIXELS // 10**6} million pixels; save a smaller copy."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise ValueError(too_large)
        if longest:
            image.draft(None, (2 * longest, 2 * longest))  # a JPEG can be decoded already shrunk
        ImageOps.exif_transpose(image, in_place=True)
    except Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except (OSError, SyntaxError):
        raise ValueError(
            f"{name} is damaged, or is not a picture in one of the formats {', '.join(FORMATS)}; "
            "export it as a JPEG or PNG."
        ) from None
    image = _eight_bits(image)
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("RGB", layer.size, "white")
        image.paste(layer, mask=layer)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    if longest:
        image.thumbnail((longest, longest))
    return np.array(image)


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper greys at 255, which turns nearly all of them white."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):  # these have no agreed white, so the lightest pixel serves
        greys = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
        greys -= min(greys.min(), 0)
        return Image.fromarray((greys / (greys.max() or 1) * 255).round().astype(np.uint8))
    return image


def quantise(image: Pixels, k: int) -> tuple[Pixels, Labels]:
    """A palette of at most k colours, and for each pixel the number of its colour."""
    pixels = image.reshape(-1, 3)
    sample = np.random.default_rng(0).choice(pixels, min(len(pixels), 10_000), replace=False)
    k = min(k, len(np.unique(sample, axis=0)))  # a logo may have fewer colours than k
    model = KMeans(k, random_state=0).fit(sample)
    palette = model.cluster_centers_.round().astype(np.uint8)
    return palette, model.predict(pixels).reshape(image.shape[:2])

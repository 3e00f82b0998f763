"""Pictures of whole pages, as a report embeds them."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from io import BytesIO

from PIL import Image

from hwfast.explanation.rereading import Missing, Samples, Scored

_PAGE_SIDE = 900  # pixels


@dataclass(frozen=True)
class Exhibit:
    """A page's picture, or why it is `missing`."""

    file: str | None
    page: int
    digest: str
    missing: str | None = None
    picture: str = ""


class Exhibits:
    """Draws each page once, however often a report shows it."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.of = cache(self._draw)

    def _draw(self, page: Scored) -> Exhibit:
        place = page.file, page.page, self.samples.digest(page)
        sample = self.samples.of(page)
        if isinstance(sample, Missing):
            return Exhibit(*place, missing=sample.cause)
        zoom = min(_PAGE_SIDE / max(sample.scan.grey.shape), 1)
        return Exhibit(*place, picture=data_url(sample.cut(sample.box, zoom).image))


def data_url(image: Image.Image) -> str:
    file = BytesIO()
    image.save(file, "JPEG", quality=60, optimize=True)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"

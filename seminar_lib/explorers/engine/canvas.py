"""Turns one Matplotlib figure into frames, redrawing only what moves."""

from io import BytesIO
from itertools import groupby

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .stamp import Stamp
from .style import DPI, HEIGHT, WIDTH, course_style


class Canvas:
    """A figure whose `animated` artists are drawn over a cached picture of all the others.

    Animated artists that share a `gid` are cached too, until one of them changes.
    """

    def __init__(self, height: int = HEIGHT) -> None:
        with course_style():
            self.figure = Figure(figsize=(WIDTH / DPI, height / DPI), dpi=DPI)
        self._agg = FigureCanvasAgg(self.figure)
        self._moving: list[Artist | Stamp] = []

    def pixels(self, density: float = 1) -> Image.Image:
        """The picture, with `density` device pixels to a CSS pixel."""
        if self.figure.dpi != DPI * density:
            self.figure.set_dpi(DPI * density)
        # Matplotlib marks a figure stale when anything but an animated artist changes.
        if self.figure.stale:
            self._draw_background()
        self._agg.restore_region(self._background)
        renderer = self._agg.get_renderer()
        for artist in self._moving:
            artist.draw(renderer)
        self.figure.stale = False
        size = self._agg.get_width_height(physical=True)
        return Image.frombuffer("RGBX", size, self._agg.buffer_rgba(), "raw", "RGBX", 0, 1)

    def jpeg(self, density: float = 1) -> bytes:
        """A live frame. JPEG encodes much faster than PNG; full chroma keeps the text clean."""
        file = BytesIO()
        self.pixels(density).save(file, "JPEG", quality=90, subsampling=0)
        return file.getvalue()

    def png(self) -> bytes:
        """A picture to store in a notebook. A palette makes it about a third of the size."""
        file = BytesIO()
        picture = self.pixels(1.5).convert("RGB")
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            file, "PNG"
        )
        return file.getvalue()

    def _draw_background(self) -> None:
        with course_style():
            self._agg.draw()
        self._background = self._agg.copy_from_bbox(self.figure.bbox)
        animated = sorted(self.figure.findobj(Artist.get_animated), key=Artist.get_zorder)
        self._moving = []
        for gid, artists in groupby(animated, Artist.get_gid):
            if gid:
                self._moving.append(Stamp(artists, self._agg.get_renderer()))
            else:
                self._moving.extend(artists)

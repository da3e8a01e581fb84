"""Text takes a millisecond a label to set, so labels that seldom change are set once and pasted."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image


class Stamp:
    """A picture of some artists, taken anew whenever one of them has changed."""

    def __init__(self, artists: Iterable[Artist], renderer: RendererAgg) -> None:
        self._artists = list(artists)
        self._take_picture(renderer)

    def draw(self, renderer: RendererAgg) -> None:
        if any(artist.stale for artist in self._artists):
            self._take_picture(renderer)
        renderer.draw_image(renderer.new_gc(), *self._corner, self._rows)

    def _take_picture(self, renderer: RendererAgg) -> None:
        sheet = RendererAgg(renderer.width, renderer.height, renderer.dpi)  # transparent
        for artist in self._artists:
            artist.draw(sheet)
            artist.stale = False  # An empty label stays stale when it is drawn.
        pixels = np.asarray(sheet.buffer_rgba())
        left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
        # A picture's rows run downwards, and a renderer's upwards.
        self._corner = left, len(pixels) - bottom
        self._rows = pixels[top:bottom, left:right][::-1].copy()

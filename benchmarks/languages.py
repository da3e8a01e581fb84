"""`python -m benchmarks.languages`: a frame in each language, beside the same one in English.

The languages take turns on the walk of `frames`. Each move's numbers are computed beforehand, so
that no language finds them in a cache that another filled. Times are the processor's.
"""

from time import process_time
from typing import Any

import numpy as np

from seminar_lib.explorers import every_explorer
from seminar_lib.explorers.engine import Explorer
from seminar_lib.language import languages, set_language

from .frames import MOVES, walk


def median_frames(kind: type[Explorer[Any]]) -> np.ndarray:
    """Milliseconds, for each language."""
    turns = []
    for language in languages():
        set_language(language)
        explorer = kind()
        turns.append((language, explorer, walk(explorer)))
    times: dict[str, list[float]] = {language: [] for language in languages()}
    for _ in range(MOVES):
        turns.reverse()  # The later one finds Matplotlib's caches warm.
        for language, explorer, moves in turns:
            set_language(language)
            explorer.set()  # Reading a catalogue has just emptied the processor's caches.
            values = dict([next(moves)])
            explorer.compute(**explorer.values | values)
            start = process_time()
            explorer.set(**values)
            times[language].append(1000 * (process_time() - start))
    return np.median(list(times.values()), axis=1)


def main() -> None:
    kinds = every_explorer()
    times = np.array([median_frames(kind) for kind in kinds])
    print("| language | median frame, ms | over English: median | least | greatest |")
    print("|---|---|---|---|---|")
    for language, own in zip(languages(), times.T, strict=True):
        ratios = own / times[:, 0]
        spread = f"{np.median(ratios):.2f} | {ratios.min():.2f} | {ratios.max():.2f}"
        worst = kinds[ratios.argmax()].__name__
        print(f"| {language} | {np.median(own):.1f} | {spread} (`{worst}`) |")


if __name__ == "__main__":
    main()

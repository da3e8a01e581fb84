"""`python -m tools.animation` redraws the README's picture with lesson 6's first explorer."""

from seminar_lib.explorers.engine import steps
from seminar_lib.explorers.lesson06 import OnePoint

from .notebooks import ROOT

TARGET = ROOT / "docs/one_point.gif"
POSITIONS = [*steps(-2.2, -0.4, 0.3), *steps(-0.3, 0.1, 0.1), 0.4, 0.8]
STEP, PAUSE = 350, 1800  # milliseconds


def main() -> None:
    explorer, frames = OnePoint(), []
    for position in POSITIONS:
        explorer.set(position=position)
        frames.append(explorer.canvas.pixels().convert("RGB"))
    durations = [PAUSE, *[STEP] * (len(frames) - 2), PAUSE]
    frames[0].save(TARGET, save_all=True, append_images=frames[1:], duration=durations, loop=0)
    print(f"{TARGET.relative_to(ROOT)}: {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()

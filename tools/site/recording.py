"""Has an explorer draw every frame that its page can show.

A page keeps the buttons and one *leading* control. Each setting of the other controls that a
button can reach is a *track*, with a frame at each *stop* of the leading control. So after a
button, the slider moves on from where the button left it, as it does in a notebook.
"""

from hashlib import sha256
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, TypedDict

from seminar_lib.explorers.engine import Choice, Explorer, Handle, Position, Slider
from seminar_lib.explorers.engine.controls import Control
from seminar_lib.language import tr, tr_as

DENSITY = 1.5  # that of the stills in the notebooks
Values = dict[str, Any]
Place = tuple[int, int]  # a track and a stop


class Frame(TypedDict):
    picture: str
    readout: str
    ring: list[float] | None  # of the leading control, in fractions of the picture, y up


class Track(TypedDict):
    settings: str
    frames: list[Frame]


class Recording(TypedDict):
    question: str
    alt: str
    kind: str  # of the leading control: "slider", "stepper", "buttons", "menu" or "none"
    label: str
    stops: list[str]
    fixed_rings: int  # those of the other controls, which a page cannot drag
    tracks: list[Track]
    opening: Place
    presets: dict[str, Place]  # by the words on their buttons


def record(explorer: Explorer[Any], folder: Path, budget: int) -> Recording:
    """Put about `budget` frames in `folder`. The buttons' and the slider's ends always come."""
    lead, opening = _leading(explorer), explorer.values
    presets = {tr(preset.name): _after(explorer, preset.name) for preset in explorer.presets}
    landmarks = [opening, *presets.values()]
    others = [control for control in explorer.controls if control is not lead]
    rests = [{control.name: values[control.name] for control in others} for values in landmarks]
    rests = [rest for i, rest in enumerate(rests) if rest not in rests[:i]]
    stops = _stops(lead, landmarks, budget // len(rests))
    ring = _ring(explorer, lead)

    def track(rest: Values) -> Track:
        settings = [f"{tr(c.label)} = {_shown(c, rest)}" for c in others]
        frames = [_frame(explorer, rest | stop, ring, folder) for stop in stops]
        return {"settings": " · ".join(settings), "frames": frames}

    def place(values: Values) -> Place:
        return _among(rests, values), _among(stops, values)

    return {
        "question": tr(explorer.question),
        "alt": tr(explorer.alt),
        "kind": _kind(lead),
        "label": tr(lead.label) if lead else "",
        "stops": [_shown(lead, stop) if lead else "" for stop in stops],
        "fixed_rings": sum(handle is not ring for handle in explorer.handles),
        "tracks": [track(rest) for rest in rests],
        "opening": place(opening),
        "presets": {name: place(values) for name, values in presets.items()},
    }


def _leading(explorer: Explorer[Any]) -> Slider | Choice | None:
    """The control that the explorer names, else its first slider, else its first choice."""
    able: list[Slider | Choice] = [c for c in explorer.controls if isinstance(c, Slider)]
    able += [control for control in explorer.controls if isinstance(control, Choice)]
    return next((control for control in able if explorer.leading in (None, control.name)), None)


def _kind(lead: Slider | Choice | None) -> str:
    if isinstance(lead, Slider):
        return "stepper" if lead.buttons else "slider"
    return "none" if lead is None else "buttons" if lead.buttons else "menu"


def _after(explorer: Explorer[Any], preset: str) -> Values:
    explorer.apply(preset)
    return explorer.values


def _stops(lead: Slider | Choice | None, landmarks: list[Values], room: int) -> list[Values]:
    """A slider with more values than `room` keeps every second one, or third, from its opening."""
    if lead is None:
        return [{}]
    if isinstance(lead, Choice):
        return [{lead.name: option} for option in lead.options]
    values, needed = list(lead.values), [each[lead.name] for each in landmarks]
    stride = ceil(len(values) / max(room, 1))
    spaced = values[values.index(needed[0]) % stride :: stride]
    kept = {*spaced, *needed, values[0], values[-1]}
    return [{lead.name: value} for value in values if value in kept]


def _among(parts: list[Values], values: Values) -> int:
    return next(i for i, part in enumerate(parts) if values | part == values)


def _ring(explorer: Explorer[Any], lead: Control | None) -> Handle | None:
    rings = (h for h in explorer.handles if lead and lead.name in h.values_at(h.place()))
    return next(rings, None)


def _shown(control: Control, values: Values) -> str:
    """A control's value as its widget would show it."""
    value = values[control.name]
    if isinstance(control, Slider):
        return control.show(value).replace("-", "−")
    if isinstance(control, Choice):
        return control.text(value)
    if isinstance(control, Position):
        return "({:g}, {:g})".format(*value).replace("-", "−")
    return tr_as("switch", "on") if value else tr_as("switch", "off")


def _frame(explorer: Explorer[Any], values: Values, ring: Handle | None, folder: Path) -> Frame:
    # Not `set`, which would draw each frame a second time for widgets that nobody sees.
    explorer.result = result = explorer.compute(**values)
    explorer.update(result)
    file = BytesIO()
    # Lossless WebP is a third of the live frames' JPEG, and the text stays sharp.
    picture = explorer.canvas.pixels(DENSITY).convert("RGB")
    picture.save(file, "WEBP", lossless=True, quality=20, method=1)
    name = f"{sha256(file.getvalue()).hexdigest()[:16]}.webp"
    (folder / name).write_bytes(file.getvalue())
    place = [round(fraction, 4) for fraction in ring.place()] if ring else None
    return {"picture": name, "readout": explorer.readout(result), "ring": place}

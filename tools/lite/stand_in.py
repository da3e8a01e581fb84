"""statsmodels without its compiled parts, for a Pyodide folder that has no statsmodels.

Its regression models and data sets, which are all that the course uses, are plain Python.
"""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from .wheels import fetch_wheels

PINS = Path(__file__).with_suffix(".txt")
# It takes the place of each compiled module. Importing from it works, and a call explains itself.
COMPILED = """\
class Absent:
    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args, **kwargs):
        raise NotImplementedError("This site's statsmodels lacks its compiled parts.")

__getattr__ = Absent().__getattr__
"""


def carry_statsmodels(folder: Path) -> list[str]:
    """Put its wheels in `folder`, and return all that the kernel must load for it."""
    wheels = fetch_wheels(PINS, platform="manylinux2014_x86_64")
    names = {
        name: "-".join([*path.name.split("-")[:2], "py3-none-any.whl"])
        for name, path in wheels.items()
    }
    for name, wheel in wheels.items():
        _copy_plain_python(wheel, folder / names[name])
    return [*names.values(), "scipy", "pandas", "packaging"]


def _copy_plain_python(wheel: Path, copy: Path) -> None:
    with ZipFile(wheel) as source, ZipFile(copy, "w") as target:
        for name in source.namelist():
            if name.endswith(".so"):
                target.writestr(ZipInfo(f"{name.partition('.')[0]}.py"), COMPILED)
            elif "/tests/" not in name:
                target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)

"""`python -m tools.translation LANGUAGE` brings translations/LANGUAGE/ up to date with the
English, and lists what is left to translate."""

import argparse
import sys

from . import catalogues
from .templates import faults, templates

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("language", help="its code, such as ru")
parser.add_argument("pattern", nargs="?", default="*", help="some catalogues, such as '*sigmoid'")
arguments = parser.parse_args()
left = []
for name, template in templates(arguments.pattern).items():
    catalogue = catalogues.updated(arguments.language, name, template)
    catalogues.write(arguments.language, name, catalogue)
    left += [f"{name}.po: {fault}" for fault in faults(template, catalogue)]
sys.exit("\n".join(left) or None)

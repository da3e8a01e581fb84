"""`python -m seminar_lib` is the `seminar` command, for when that is not on the PATH."""

from .cli import main

main()

"""Every word that the site adds to the notebooks and to Sphinx's theme. Fields are in braces."""

TITLE = "Linear classification"

# The front page, in Markdown.
INTRODUCTION = """\
A course on the simplest classifier there is, a straight line between two classes, and on how much
there is to understand about it."""
ABOUT = """\
Every lesson has pictures like this one. On these pages their buttons work, and so does the main
control of each, with nothing to install."""
TO_RUN_HERE = """\
To use every control, change the code and have your answers checked, press **Run this** at the top
of any lesson or exercise sheet. The notebook opens in your browser."""
TO_RUN_LOCALLY = """\
To use every control, change the code and have your answers checked, open the course in JupyterLab,
with `make lab` or `seminar lab`."""
LESSONS = "Lessons"
EXERCISES = "Exercises"
PROJECTS = "Projects"
REFERENCE = "Reference"
SOLUTIONS = "Solutions"

# The top of a page, in plain text.
RUN = "Run this"
RUN_EXPLAINED = "The notebook opens in your browser, with nothing to install."
RUN_LOCALLY = "To run the cells of this page, open {notebook} in JupyterLab."
RUN_NEEDS_SERVER = (
    "“Run this” needs a web server, and this page was opened from a disk. To run its cells, open "
    "{notebook} in JupyterLab."
)

# An explorer, in plain text.
NO_DRAGGING = "To drag in this picture you need the notebook. Here, use the controls below."
SOME_DRAGGING = "Here you can drag only the mark that sets “{label}”. The notebook has the rest."
TRY = "Try:"
RESET = "Reset"
BACK = "Back"
STEP = "Step"
ENLARGE = "Enlarge the picture"
SETTING = "{label} = {value}"
ON = "on"
OFF = "off"
OTHER_CONTROLS = "In the notebook you can also change these:"
AT_FIRST = "At first."
AFTER = "After “{button}”."
NOT_LOADED = "The new picture could not be loaded. Check your connection, and try again."
STILL = "A still picture of an explorer. Its controls are in the notebook."

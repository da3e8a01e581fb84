"""For the course's authors: the build from sources/, and a driver for real JupyterLab."""

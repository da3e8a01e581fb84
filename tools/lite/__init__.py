"""Builds the course's notebooks into JupyterLite, which runs them in a browser."""

from .build import build_lite

__all__ = ["build_lite"]

"""Builds the committed notebooks into a static site."""

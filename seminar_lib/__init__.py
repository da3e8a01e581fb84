"""The helper library of the course on linear classification."""

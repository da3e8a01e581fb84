"""Builds the other languages' editions from the English course and translations/."""

"""One spelling for each category."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches

import pandas as pd

from seminar_lib.language import tr

from .cells import is_number
from .columns import Columns, split

# A wrong keyboard layout gives words that look the same in capitals or in small letters.
LOOKALIKES = str.maketrans("авеёкмнорстух", "abeekmhopctyx")
# Pairs of one letter, in both cases: Aa, A/a, RrYy.
GENOTYPE = re.compile(r"(?=.*[A-ZА-Я])(?=.*[a-zа-я])(?i:([^\W\d])\W?\1\W?)+")
STRAY = 5  # a slip is at least this many times rarer than what was meant


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().translate(LOOKALIKES).removesuffix(".")


def merge_spellings(text: pd.Series, columns: Columns) -> pd.Series:
    """Spellings that differ only in case, alphabet or a full stop become the commonest."""
    counts = text.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    spellings = defaultdict(list)
    for word in counts.index:
        spellings[_plain(word)].append(word)
    # Case is meant in a genotype, and in a full column where nothing else tells the rows apart.
    groups = [group for group in spellings.values() if not any(map(GENOTYPE.fullmatch, group))]
    usual = {word: group[0] for group in groups for word in group[1:]}
    only_case = len(spellings) == 1 and len(text) == len(columns.cells)
    if not usual or text.name in columns.keep or (only_case and STRAY * counts.iloc[1] > len(text)):
        return text
    words = tr(
        "Column {column}, {rows}: {cells} merged with {usual}. To keep them apart, pass {keep}."
    )
    columns.reading.warn(words, text[text.isin(list(usual))], usual=sorted(set(usual.values())))
    return text.map(lambda word: usual.get(word, word)).astype(object)


def report_slips(text: pd.Series, columns: Columns) -> None:
    """Warn of numbers among the categories, and of a rare one that resembles a common one."""
    if text.name not in columns.categorical and len(numbers := split(text, is_number)[0]):
        words = tr("Column {column} is read as text, though it has numbers in {rows} ({cells}).")
        columns.reading.warn(words, numbers)
    counts = text.value_counts()
    for word, count in counts[counts <= 2].items():
        common = counts.index[counts >= STRAY * count]
        alike = [other for other in common if abs(len(other) - len(word)) <= 1 and word.isalpha()]
        for match in get_close_matches(word, alike, n=1, cutoff=0.75):
            words = tr(
                "Column {column}, {rows}: {cell} is used as it is. Is it a slip for {match}?"
            )
            columns.reading.warn(words, text[text == word], match=match)

"""One spelling for each category."""

import unicodedata
from collections import defaultdict
from difflib import get_close_matches

import pandas as pd

from .messages import Notes, listing, quote, rows
from .options import Options

# A wrong keyboard layout gives words that look the same in capitals or in small letters.
LOOKALIKES = str.maketrans("авеёкмнорстух", "abeekmhopctyx")


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().translate(LOOKALIKES).removesuffix(".")


def merge_spellings(text: pd.Series, name: str, options: Options, notes: Notes) -> pd.Series:
    """Spellings that differ only in case, alphabet or a full stop become the commonest."""
    spellings = defaultdict(list)
    for word in text.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        spellings[_plain(word)].append(word)
    usual = {word: group[0] for group in spellings.values() for word in group[1:]}
    if not usual:
        return text
    notes.warn(
        f"Column {quote(name)}, {rows(text.index[text.isin(list(usual))])}: {listing(usual)} "
        f"merged with {listing(dict.fromkeys(usual.values()))}. If the difference matters, pass "
        f"{options.adding('keep', name)}."
    )
    return pd.Series([usual.get(word, word) for word in text], index=text.index, dtype=object)


def report_misspellings(text: pd.Series, name: str, notes: Notes) -> None:
    """Warn of a rare category that is nearly the same as a common one."""
    counts = text.value_counts()
    for word, count in counts[counts <= 2].items():
        common = counts.index[counts >= 5 * count]
        for match in get_close_matches(word, list(common), n=1, cutoff=0.75):
            notes.warn(
                f"Column {quote(name)}, {rows(text.index[text == word])}: {quote(word)} is kept "
                f"as a category of its own. Is it a slip for {quote(match)}?"
            )

"""Concept questions: pick one option, or put each item in its category."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seminar_lib.language import tr

from .compare import describe
from .exercise import Exercise, Outcome, Verdict, not_attempted

# Words that add nothing to the name of an option: "generative model", "complete separation".
FILLERS = {"approach", "classifier", "function", "method", "model", "option", "separation", "the"}


def _plain(text: Any) -> str:
    """`"(B) "`, `["b"]` and `"b"` are the same answer."""
    if isinstance(text, list | tuple | set) and len(text) == 1:
        (text,) = text
    return str(text).strip(" \t\n().*").casefold()


def _words(text: Any) -> list[str]:
    """Without hyphens between letters, fillers, plurals, and the difference of -ize from -ise."""
    words = re.split(r"\s+|(?<=[a-z])[-_](?=[a-z])", _plain(text).replace("iz", "is"))
    return [word.removesuffix("s") for word in words if word not in FILLERS]


def option_meant(text: Any, options: Iterable[str]) -> str | None:
    """The one option that `text` spells, however it is written."""
    options = list(options)
    for form in _plain, _words:
        found = [option for option in options if form(option) == form(text)]
        if len(found) == 1:
            return found[0]
    return None


def _unreadable(options: Sequence[str], got: Any, where: str) -> Verdict:
    details = {tr("expected one of"): ", ".join(map(repr, options)), where: describe(got)}
    return Verdict(Outcome.MISMATCH, tr("That is not one of the options."), details=details)


@dataclass(frozen=True, kw_only=True)
class MultipleChoice(Exercise):
    """One letter is the `solution`; every other letter is the answer of some `Mistake`."""

    solution: str

    def _judge(self, answer: Any) -> Verdict:
        verdicts = {letter: wrong.verdict() for wrong in self.mistakes for letter in wrong.answers}
        verdicts[self.solution] = self._correct()
        letter = option_meant(answer, verdicts)
        return (
            _unreadable(sorted(verdicts), answer, tr("got")) if letter is None else verdicts[letter]
        )


@dataclass(frozen=True, kw_only=True)
class Matching(Exercise):
    """A dictionary from items to `categories`.

    A `Mistake` lists (item, category) pairs; between them, the mistakes cover every wrong pair.
    """

    categories: Sequence[str]
    solution: Mapping[str, str]

    def _judge(self, answer: Any) -> Verdict:
        pairs = answer.items() if isinstance(answer, Mapping) else {}.items()
        given = {option_meant(item, self.solution): category for item, category in pairs}
        if set(given) != set(self.solution) or len(given) != len(pairs):
            details = {
                tr("expected keys"): ", ".join(map(repr, self.solution)),
                tr("got"): describe(answer),
            }
            message = tr("The answer should be a dictionary with the task's keys.")
            return Verdict(Outcome.MISMATCH, message, details=details)
        chosen = {item: given[item] for item in self.solution}
        blank = [item for item, category in chosen.items() if category is ... or category is None]
        if len(blank) == len(chosen):
            return not_attempted()
        for item, category in chosen.items():
            if item not in blank and option_meant(category, self.categories) != self.solution[item]:
                return self._explain(item, category)
        if blank:
            details = {tr("still open"): ", ".join(blank)}
            return Verdict(Outcome.NOT_ATTEMPTED, tr("Right so far."), details=details)
        return self._correct()

    def _explain(self, item: str, category: Any) -> Verdict:
        meant = option_meant(category, self.categories)
        for mistake in self.mistakes:
            if (item, meant) in mistake.answers:
                return mistake.verdict({item: str(meant)})
        if meant is not None:
            return Verdict(
                Outcome.MISMATCH, tr("Think again about this one."), details={item: meant}
            )
        return _unreadable(self.categories, category, tr("got, for {item}", item=item))

"""The words that a battery of questions begins with. Cutting such a question short would leave only those."""

from collections import Counter
from collections.abc import Sequence

_SHORTEST, _MOST_WORDS = 15, 30  # letters of a stem; words that are looked at


def without_stems(questions: Sequence[str]) -> list[str]:
    """Each with “…” for the opening that it shares with the most others, where that saves the most letters."""
    words = [question.split() for question in questions]
    openings = [[" ".join(own[:count]) for count in range(1, min(len(own), _MOST_WORDS))] for own in words]
    users, fewest = Counter(opening for own in openings for opening in own), max(2, min(3, len(questions)))
    shortened = []
    for question, own, choices in zip(questions, words, openings, strict=True):
        shared = [opening for opening in choices if len(opening) >= _SHORTEST and users[opening] >= fewest]
        stem = max(shared, key=lambda opening: users[opening] * len(opening), default="")
        shortened.append("…" + " ".join(own[len(stem.split()) :]) if stem else question)
    # Two batteries may ask about the same things, and then only their openings tell them apart.
    counts = Counter(shortened)
    return [short if counts[short] == 1 else question for short, question in zip(shortened, questions, strict=True)]

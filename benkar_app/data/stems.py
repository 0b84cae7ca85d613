"""The words that a battery of questions begins with. Cutting such a question short would leave only those."""

import re
from collections import Counter
from collections.abc import Sequence

_SHORTEST, _MOST_WORDS = 15, 30  # letters of a stem; words that are looked at
_NOT = re.compile(
    r"\b(not|no|never|cannot|δεν|μην?|ποτέ)\b|n['’]t\b", re.IGNORECASE
)  # the ending would say the opposite


def without_stems(questions: Sequence[str]) -> list[str]:
    """Each with “…” for the opening that it shares with the most others, where that saves the most letters."""
    words = [question.split() for question in questions]
    openings = [[" ".join(own[:count]) for count in range(1, min(len(own), _MOST_WORDS))] for own in words]
    users, fewest = Counter(opening for own in openings for opening in own), max(2, min(3, len(questions)))
    shortened = []
    for question, own, choices in zip(questions, words, openings, strict=True):
        shared = [
            each for each in choices if len(each) >= _SHORTEST and users[each] >= fewest and not _NOT.search(each)
        ]
        shared = [each for each in shared if len(question) - len(each) > 4]  # a number alone would say nothing
        stem = max(shared, key=lambda opening: users[opening] * len(opening), default="")
        ending = " ".join(own[len(stem.split()) :])
        if bracketed := stem and re.fullmatch(r"[^\[]+\[(.+)\]", question):  # as web forms name the lines of a grid
            shortened.append(bracketed[1].rstrip("."))
        else:
            shortened.append(f"…{ending}" if stem else question)
    # Two batteries may ask about the same things, and then only their openings tell them apart.
    counts = Counter(shortened)
    return [short if counts[short] == 1 else question for short, question in zip(shortened, questions, strict=True)]

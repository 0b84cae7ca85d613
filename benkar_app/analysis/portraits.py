"""Each class in words."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from benkar_app.analysis.meaning import NOTABLE, Description, described_classes, description, remembered
from benkar_app.analysis.result import Analysis
from benkar_app.arrays import Floats
from benkar_app.i18n import N_, _
from benkar_app.stats.description import by_means

_PHRASES = {  # by (is a share, is above the average)
    (False, True): N_("higher on {what}"),
    (False, False): N_("lower on {what}"),
    (True, True): N_("more often {what}"),
    (True, False): N_("less often {what}"),
}
_LONG = 36  # letters, from which a variable's name is a question, and needs a line of its own


class _Trait(NamedTuple):
    kind: tuple[bool, bool]  # a key of the phrases
    variable: str
    answers: list[str]  # none for a mean or a count

    @property
    def short(self) -> str:
        return f"{self.variable}={_(' or ').join(self.answers)}" if self.answers else self.variable

    @property
    def spelt_out(self) -> str:
        quoted = _(" or ").join(_("“{text}”").format(text=answer) for answer in self.answers)
        what = _("{answers} for {question}").format(answers=quoted, question=self.variable) if quoted else self.variable
        return _(_PHRASES[self.kind]).format(what=what)


@remembered
def _leanings(analysis: Analysis) -> list[int | None]:
    """The variable that each class leans to on the map. CA compares profiles, so its mean there need not be high."""
    if analysis.settings.method != "ca" or analysis.is_contingency:
        return [None] * analysis.k
    values, classes = analysis.clean.values, described_classes(analysis)
    totals = values.sum(axis=1)
    found = [by_means(column / totals, analysis.respondents, classes, analysis.k).test_values for column in values.T]
    return [int(line.argmax()) if line.max() >= NOTABLE else None for line in np.nan_to_num(np.hstack(found))]


def _traits(found: Description, values: Floats, order: list[int], most: int) -> list[_Trait]:
    """The first `most` variables in `order`, each told once.

    The answers that a class gives less often follow from those that it gives more often, so they give way to them.
    """
    places: dict[str, list[int]] = {}
    for place in order:
        places.setdefault(found.variables[place], []).append(place)
    told, rest = list(places.items())[:most], list(places.items())[most:]
    # A class that is low on nearly everything is best known by the one thing that it is high on.
    sides = {values[own[0]] > 0 for _variable, own in told}
    told += [pair for pair in rest if not found.is_share[pair[1][0]] and (values[pair[1][0]] > 0) not in sides][:1]
    traits = []
    for variable, own in told:
        own = ([place for place in own if values[place] > 0] or own)[:3]
        answers = [found.features[place][len(variable) + 1 :] for place in own if found.features[place] != variable]
        traits.append(_Trait((bool(found.is_share[own[0]]), bool(values[own[0]] > 0)), variable, answers))
    return sorted(traits, key=lambda trait: list(_PHRASES).index(trait.kind))


def supplementary_limit(analysis: Analysis) -> float:
    """Of the many tests on supplementary variables, some would pass ±2 by chance. This is Bonferroni's limit."""
    found = description(analysis)
    return NormalDist().inv_cdf(1 - 0.025 / (analysis.k * max(1, int((~found.is_active[found.unmirrored]).sum()))))


def _clauses(traits: list[_Trait]) -> list[str]:
    grouped = {kind: ", ".join(trait.short for trait in traits if trait.kind == kind) for kind in _PHRASES}
    return [_(_PHRASES[kind]).format(what=names) for kind, names in grouped.items() if names]


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def class_sentences(analysis: Analysis) -> list[str]:
    """For each class, its strongest test values: in a sentence or, where the names are long, a line for each."""
    found, classes, also = description(analysis), [], _("also {what}")
    limits = np.where(found.is_active, NOTABLE, supplementary_limit(analysis))
    for values, leaning in zip(np.nan_to_num(found.departures.test_values), _leanings(analysis), strict=True):
        order = [place for place in np.argsort(-np.abs(values), kind="stable") if abs(values[place]) >= limits[place]]
        active, extra = (
            _traits(found, values, [place for place in order if found.is_active[place] == role], most)
            for role, most in ((True, 5), (False, 3))
        )
        leans = [found.features[leaning]] if leaning is not None and values[leaning] < NOTABLE else []
        classes.append(
            (active, [_("high on {what} relative to its other answers").format(what=n) for n in leans], extra)
        )
    in_lines = any(len(trait.variable) > _LONG for active, _leans, extra in classes for trait in active + extra)
    sentences = []
    for active, leans, extra in classes:
        if in_lines and (active or leans or extra):
            lines = [*(each.spelt_out for each in active), *leans, *(also.format(what=e.spelt_out) for e in extra)]
            sentences.append("\n".join(f"• {_capitalised(line)}" for line in lines))
        else:
            clauses = [*_clauses(active), *leans, *[also.format(what=_("; ").join(_clauses(extra)))] * bool(extra)]
            sentences.append(_capitalised(_("; ").join(clauses) or _("nothing sets it clearly apart")) + ".")
    return sentences

"""The catalogue of result tables."""

from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables import checks, classes, evaluation, factors
from benkar_app.analysis.tables.model import Spec

SECTIONS = (evaluation.section, classes.section, factors.section, checks.section)
SPECS = {spec.key: spec for section in SECTIONS for spec in section.specs}


def available(analysis: Analysis) -> list[Spec]:
    return [spec for section in SECTIONS for spec in section.available(analysis)]

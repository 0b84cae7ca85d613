"""What a report holds, whatever its format."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables import SECTIONS
from benkar_app.analysis.tables.model import Spec, Table
from benkar_app.i18n import N_

PARTS = {section.key: section.name for section in SECTIONS} | {"figures": N_("Figures")}
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def xml_safe(text: str) -> str:
    """Office files cannot hold control characters, so each is shown as a replacement mark."""
    return re.sub(f"{NOT_IN_XML}|[\ud800-\udfff]", "\ufffd", text)


@dataclass(frozen=True)
class Figure:
    key: str
    caption: str
    png: Callable[[], bytes]  # slow, and safe on any thread
    aspect: float  # height over width


@dataclass(frozen=True)
class Report:
    analysis: Analysis
    parts: Collection[str] = tuple(PARTS)
    figures: Sequence[Figure] = ()
    further: Sequence[Table] = ()  # the rows of another file
    name: str = ""  # of the analysis, where there are several
    compared: Mapping[str, Analysis] = field(default_factory=dict)  # those, and this one, by name

    @property
    def specs(self) -> list[Spec]:
        return [spec for section in SECTIONS if section.key in self.parts for spec in section.available(self.analysis)]

"""The bundled examples. resources/examples/README.md gives their sources and terms of use."""

from dataclasses import dataclass
from pathlib import Path

from benkar_app.i18n import N_
from benkar_app.paths import RESOURCES


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    about: str

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / self.file


EXAMPLES = {
    "personality": Example(
        "personality.csv",
        N_("Personality survey"),
        N_("Real: 2,800 people rate six statements from 1 to 6 (the SAPA project)."),
    ),
    "children": Example(
        "children.csv",
        N_("Reasons not to have children"),
        N_("Real: a classic contingency table of 14 reasons by 5 levels of education."),
    ),
    "visitors": Example(
        "visitors-simulated.csv",
        N_("Visitor survey (simulated)"),
        N_("Simulated: 1,721 visitors answer the nine questions of the BENKAR paper."),
    ),
}

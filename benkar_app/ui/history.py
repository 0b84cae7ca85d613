"""Undo and redo. A Study never changes, so a step is simply the one before."""

from dataclasses import dataclass, replace

from benkar_app.analysis.study import Study


@dataclass(frozen=True)
class Step:
    study: Study
    label: str = ""  # of the change that led here
    plan: int = 0  # the analysis that was on screen


class History:
    def __init__(self, first: Step) -> None:
        self._steps, self._place = [first], 0

    @property
    def step(self) -> Step:
        return self._steps[self._place]

    def push(self, step: Step) -> None:
        self._place += 1
        self._steps[self._place :] = [step]

    def amend(self, study: Study) -> None:
        """Change the present step, without making another."""
        self._steps[self._place] = replace(self.step, study=study)

    def undo_label(self) -> str | None:
        return self.step.label if self._place else None

    def redo_label(self) -> str | None:
        return self._steps[self._place + 1].label if self._place + 1 < len(self._steps) else None

    def move(self, steps: int) -> int:
        """Return the analysis that the undone or redone change was made in."""
        before, self._place = self._place, min(max(self._place + steps, 0), len(self._steps) - 1)
        return self._steps[max(before, self._place)].plan

"""What to say before long work, and a quicker way to offer."""

from benkar_app.analysis.settings import Settings
from benkar_app.errors import LongWork
from benkar_app.i18n import _


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("{count:.0f} s").format(count=max(1, seconds))
    return (
        _("{count:.0f} min").format(count=seconds / 60)
        if seconds < 5400
        else _("{count:,.0f} h").format(count=seconds / 3600)
    )


def quicker(forecast: LongWork, settings: Settings) -> tuple[str, dict[str, object]]:
    """A quicker way to do some long work: its description, and the changes to the settings. Empty if there is none."""
    if forecast.kind == "svm":
        if settings.scheme == "leave-one-out":
            return _("Use repeated hold-out"), {"scheme": "holdout"}
        rows = min(5000, (settings.svm_rows or 10_000) // 2)
        return (_("Use a sample of {count:,} rows").format(count=rows), {"svm_rows": rows}) if rows >= 500 else ("", {})
    if forecast.kind == "stability" and settings.replicates > 99:
        return _("Use 99 resamples"), {"replicates": 99}
    if settings.linkage == "ward" and settings.pregroup is None:
        return _("Pre-group by k-means (approximate)"), {"pregroup": 2000}
    return "", {}


def forecast_text(forecast: LongWork) -> str:
    work = {
        "tree": _("The exact tree will take roughly {time}."),
        "chance": _("The chance level will take roughly {time}."),
        "stability": _("The bootstrap will take roughly {time}."),
        "svm": _("Training the machine will take roughly {time}."),
    }
    return work[forecast.kind].format(time=duration(forecast.seconds))

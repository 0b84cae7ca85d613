"""Several analyses of one dataset, side by side."""

from collections.abc import Mapping

import numpy as np

from benkar_app.analysis import wording
from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables.model import COUNT, SHARE, THREE, WHOLE, Table, class_column, counts, numbers, texts
from benkar_app.i18n import _
from benkar_app.stats.association import adjusted_rand
from benkar_app.stats.benkar import cross_table


def side_by_side(analyses: Mapping[str, Analysis]) -> Table:
    found = list(analyses.values())
    tests = [analysis.verdict_test for analysis in found]
    reading = _("Fewer variables give a higher share by chance alone, so compare each share with its own chance level.")
    columns = [
        texts(_("Analysis"), list(analyses)),
        texts(_("Verdict"), [wording.headline(analysis) for analysis in found]),
        numbers(_("Clearly in a class"), [analysis.benkar.verdict_share for analysis in found], SHARE),
        numbers(_("Chance level"), [test.mean if test else np.nan for test in tests], SHARE),
        numbers("p", [test.p_value if test else np.nan for test in tests], THREE),
        numbers(_("Agreement"), [analysis.agreement for analysis in found], SHARE),
        numbers(_("Classes"), [analysis.k for analysis in found], WHOLE),
        numbers(_("Variables"), [len(analysis.clean.columns) for analysis in found], WHOLE),
        numbers(_("Rows"), [len(analysis.unit_of_row) for analysis in found], COUNT),
    ]
    return Table(_("Verdicts"), reading, columns)


def crossed(names: tuple[str, str], first: Analysis, second: Analysis) -> Table:
    """Over the rows that both analysed, with the weights of the first."""
    _rows, mine, theirs = np.intersect1d(first.clean.rows, second.clean.rows, assume_unique=True, return_indices=True)
    table = cross_table(
        first.classes[mine] - 1, second.classes[theirs] - 1, (first.k, second.k), first.respondents[mine]
    )
    reading = _(
        "Adjusted Rand index: {index:.3f} (1 for the same classes, 0 for unrelated ones), over the {count:,} rows in "
        "both. Lines: {first}. Columns: {second}."
    ).format(index=adjusted_rand(table), count=len(mine), first=names[0], second=names[1])
    columns = [class_column(first, names[0]), *map(counts, second.class_names, table.T)]
    return Table(_("Classes crossed"), reading if len(mine) else _("The two analyses have no row in common."), columns)

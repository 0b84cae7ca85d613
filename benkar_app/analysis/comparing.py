"""Several analyses of one dataset, side by side."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from benkar_app.analysis import wording
from benkar_app.analysis.result import Analysis
from benkar_app.analysis.settings import ClassStyle
from benkar_app.analysis.tables.model import SHARE, THREE, WHOLE, Table, class_column, counts, numbers, texts
from benkar_app.arrays import Floats
from benkar_app.i18n import _
from benkar_app.stats.association import adjusted_rand, cramers_v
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
        numbers(_("Classes"), [analysis.k for analysis in found], WHOLE),
        numbers(_("Between / total"), [analysis.benkar.between_share for analysis in found], SHARE),
        numbers(_("Agreement"), [analysis.agreement for analysis in found], SHARE),
    ]
    about = (
        f"{name}: {wording.active_variables(each, 12)} ({wording.scope(each)}). {wording.stability_sentence(each)}"
        for name, each in analyses.items()
    )
    return Table(_("Verdicts"), "\n".join((reading, *map(str.strip, about))), columns)


def _crossing(first: Analysis, second: Analysis) -> tuple[Floats, int]:
    """Over the rows that both analysed, with the weights of the first; and how many those are."""
    _rows, mine, theirs = np.intersect1d(first.clean.rows, second.clean.rows, assume_unique=True, return_indices=True)
    return cross_table(
        first.classes[mine] - 1, second.classes[theirs] - 1, (first.k, second.k), first.respondents[mine]
    ), len(mine)


def crossed(names: tuple[str, str], first: Analysis, second: Analysis) -> Table:
    table, count = _crossing(first, second)
    reading = _(
        "Adjusted Rand index: {index:z.3f} (1 for the same classes, 0 if they match no better than chance). Cramér's "
        "V: {link:.2f} (0 for unrelated classes, at most 1). Over the {count:,} rows in both, with {first} down and "
        "{second} across."
    ).format(index=adjusted_rand(table), link=cramers_v(table), count=count, first=names[0], second=names[1])
    columns = [class_column(first, names[0]), *map(counts, second.class_names, table.T)]
    columns.append(counts(_("Total"), table.sum(axis=1)))
    return Table(_("Classes crossed"), reading if count else _("The two analyses have no row in common."), columns)


def carried_styles(old: Analysis, new: Analysis) -> tuple[ClassStyle, ...]:
    """The styles of `new`, and those of `old`'s classes for the classes that have much the same members."""
    styles = {style.members: style for style in new.settings.styles}
    if styles and len(old.dataset) == len(new.dataset):
        both = _crossing(old, new)[0]
        overlaps = both / np.maximum(both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both, 1e-300)
        for before, after in np.argwhere(overlaps > 0.5):
            if style := styles.get(old.class_keys[before]):
                styles.setdefault(new.class_keys[after], replace(style, members=new.class_keys[after]))
    return tuple(styles.values())

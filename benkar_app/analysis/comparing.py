"""Several analyses of one dataset, side by side."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from benkar_app.analysis import wording
from benkar_app.analysis.result import Analysis
from benkar_app.analysis.settings import CHOICES, ClassStyle
from benkar_app.analysis.tables import SPECS
from benkar_app.analysis.tables.glossary import tip
from benkar_app.analysis.tables.model import SHARE, THREE, TWO, WHOLE, Column, Table, counts, numbers, texts
from benkar_app.arrays import Floats, Ints, Mask
from benkar_app.data.cells import text_array
from benkar_app.i18n import _, written
from benkar_app.stats.association import adjusted_rand, chi_square, cramers_v
from benkar_app.stats.benkar import cross_table
from benkar_app.stats.chance import ALPHA


def side_by_side(analyses: Mapping[str, Analysis]) -> Table:
    found = list(analyses.values())
    tests = [analysis.verdict_test for analysis in found]
    reading = _("Fewer variables give a higher share by chance alone, so compare each share with its own chance level.")
    edges = [analysis.benkar.verdict_edge for analysis in found]
    unlike = _("Each share counts from its own probability, so judge between them by the other figures too.")
    columns = [
        texts(_("Analysis"), list(analyses)),
        numbers(_("Clearly in a class"), [analysis.benkar.verdict_share for analysis in found], SHARE),
        numbers(_("From P"), edges, TWO, tip=_("The probability from which a row counts as clearly in its class.")),
        numbers(_("Chance level"), [test.mean if test else np.nan for test in tests], SHARE),
        numbers("p", [test.p_value if test else np.nan for test in tests], THREE),
        numbers(_("Classes"), [analysis.k for analysis in found], WHOLE),
        numbers(_("Between / total"), [analysis.benkar.between_share for analysis in found], SHARE),
        numbers(_("Agreement"), [analysis.agreement for analysis in found], SHARE),
    ]
    if any(each.scan for each in found):
        columns.append(numbers(_("Silhouette"), [_silhouette(each) for each in found], THREE, tip=tip("silhouette")))
    mixed = not all(each.hierarchy for each in found)
    about = [_about(name, each, mixed) for name, each in analyses.items()]
    draws = " / ".join(dict.fromkeys(written(len(test.surrogates), ",") for test in tests if test))
    drawn = _("A chance level and its p come from {count} random tables with no links.").format(count=draws)
    unequal = len({len(each.clean.columns) for each in found}) > 1
    apart = max(edges, default=0) - min(edges, default=0) > 0.01
    notes = [text for text, applies in ((reading, unequal), (unlike, apart), (drawn, draws)) if applies]
    return Table(_("Verdicts"), "\n".join([*about, " ".join(notes)]).strip(), columns)


def _silhouette(analysis: Analysis) -> float:
    scan = analysis.scan
    return float(scan.silhouettes[scan.ks == analysis.k][0]) if scan and analysis.k in scan.ks else np.nan


def _about(name: str, analysis: Analysis, beside_partition: bool) -> str:
    linkage = _(CHOICES["linkage"][analysis.settings.linkage])
    own = (
        " · " + _("from BENKAR's tree ({linkage})").format(linkage=linkage)
        if analysis.hierarchy and beside_partition
        else ""
    )
    variables = f"{_('Active variables')}: {wording.active_variables(analysis, 12)}"
    said = (f"{name}: {wording.headline(analysis)}.", wording.stability_sentence(analysis))
    return " ".join((*filter(None, said), f"({wording.scope(analysis)}{own}). {variables}."))


def _common_rows(first: Analysis, second: Analysis) -> tuple[Ints, Ints]:
    return np.intersect1d(first.clean.rows, second.clean.rows, assume_unique=True, return_indices=True)[1:]


def _crossing(first: Analysis, second: Analysis) -> tuple[Floats, int]:
    """Over the rows that both analysed, with the weights of the first; and how many those are."""
    mine, theirs = _common_rows(first, second)
    return cross_table(
        first.classes[mine] - 1, second.classes[theirs] - 1, (first.k, second.k), first.respondents[mine]
    ), len(mine)


def crossed(names: tuple[str, str], first: Analysis, second: Analysis) -> Table:
    table, count = _crossing(first, second)
    reading = _(
        "Adjusted Rand index: {index:z.3f} (1 for the same classes, 0 if they match no better than chance). Cramér's "
        "V: {link:.2f} (0 for unrelated classes, at most 1). Over the {count:,} rows in both."
    ).format(index=adjusted_rand(table), link=cramers_v(table), count=count)
    reading = f"{_likeness(first, second, table)} {reading}{_strays(names[0], first, second, table)}" if count else ""
    table = np.vstack((table, table.sum(axis=0)))
    lines = text_array([*first.class_names, _("Total")])
    title = _("{first} ↓ by {second} →").format(first=names[0], second=names[1])
    columns = [Column(title, lines, colours=[*first.class_colours, ""]), *map(counts, second.class_names, table.T)]
    columns.append(counts(_("Total"), table.sum(axis=1)))
    return Table(_("Classes crossed"), reading or _("The two analyses have no row in common."), columns)


def _likeness(first: Analysis, second: Analysis, table: Floats) -> str:
    """Classes built from the same variables are related by construction, and get no test."""
    if (index := adjusted_rand(table)) >= 0.4:
        text = _("These are much the same classes.") if index >= 0.8 else _("These classes overlap in large part.")
        return " ".join((text, *_pairing(table)))
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    if set(first.clean.columns) & set(second.clean.columns) or min(table.shape) < 2 or (expected < 5).mean() > 0.2:
        return _("These are different classes.")
    link = cramers_v(table)
    statistic, freedom, p = chi_square(link**2 * (min(table.shape) - 1), table.sum(), *table.shape)
    text = _("These are different classes, with no sign of a link ({test}).")
    if p <= ALPHA:
        text = _("These are different classes, but they are linked ({test}).")
        text = _("These are different classes, only weakly linked ({test}).") if link < 0.2 else text
    return text.format(test=f"χ²({freedom}) = {written(statistic, '.1f')}{_('; ')}{wording.p_text(p)}")


def _counterparts(table: Floats) -> Ints:
    """For each line, the column that takes most of it and has no larger part; −1 if there is none."""
    matched = (2 * table > table.sum(axis=1, keepdims=True)) & (np.arange(len(table))[:, None] == table.argmax(axis=0))
    return np.where(matched.any(axis=1), matched.argmax(axis=1), -1)


def _pairing(table: Floats) -> list[str]:
    matches = _counterparts(table)
    if len(table) > 12 or (matches == np.arange(len(table))).all():
        return []
    pairs = ", ".join(f"K{mine + 1} → K{theirs + 1}" for mine, theirs in enumerate(matches) if theirs >= 0)
    alone = ", ".join(f"K{mine + 1}" for mine in np.flatnonzero(matches < 0))
    said = ((pairs, _("They match as {names}.")), (alone, _("Split or merged, with no counterpart: {names}.")))
    return [text.format(names=names) for names, text in said if names]


def for_report(name: str, analyses: Mapping[str, Analysis]) -> list[Table]:
    """The verdicts; then each other analysis's classes in words, and crossed with those of `name`."""
    tables = [side_by_side(analyses)] if len(analyses) > 1 else []
    for title, other in analyses.items():
        if title != name:
            portraits = SPECS["portraits"].build(other)
            tables.append(replace(portraits, title=f"{portraits.title}: {title}"))
            tables.append(crossed((name, title), analyses[name], other))
    return tables


def _strays(name: str, first: Analysis, second: Analysis, table: Floats) -> str:
    """The few rows that the second analysis parts from the rest of their class."""
    if table.sum() - table.max(axis=1).sum() > 20:
        return ""
    mine, theirs = _common_rows(first, second)
    majority = np.where(2 * table.max(axis=1) > table.sum(axis=1), table.argmax(axis=1), -1)
    expected = majority[first.classes[mine] - 1]
    rows = mine[(expected >= 0) & (expected != second.classes[theirs] - 1)]
    if not len(rows):
        return ""
    names = ", ".join(first.clean.labels.take(rows).to_pylist())
    return " " + _("Rows that do not go with most of their class in “{name}”: {names}.").format(name=name, names=names)


def rows_in_cell(first: Analysis, second: Analysis, line: int, column: int) -> Mask:
    """Over the dataset. Classes are counted from 0, and the place after the last is the total."""
    mine, theirs = _common_rows(first, second)
    inside = ((first.classes[mine] == line + 1) | (line == first.k)) & (
        (second.classes[theirs] == column + 1) | (column not in range(second.k))
    )
    rows = np.zeros(len(first.dataset), bool)
    rows[first.clean.rows[mine[inside]]] = True
    return rows


def carried_styles(old: Analysis, new: Analysis) -> tuple[ClassStyle, ...]:
    """Those of `new`, and each of `old`'s for its class's counterpart."""
    styles = {style.members: style for style in new.settings.styles}
    if styles and len(old.dataset) == len(new.dataset):
        for key, after in zip(old.class_keys, _counterparts(_crossing(old, new)[0]), strict=True):
            if after >= 0 and (style := styles.get(key)):
                styles.setdefault(new.class_keys[after], replace(style, members=new.class_keys[after]))
    return tuple(styles.values())

"""The forms that recode, filter and reshape the data."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from benkar_app.analysis.settings import Settings
from benkar_app.analysis.study import Study
from benkar_app.data import edits
from benkar_app.data.cells import fold
from benkar_app.data.dataset import Dataset
from benkar_app.data.roles import guess_roles
from benkar_app.data.scales import likely_missing_codes
from benkar_app.errors import InputError
from benkar_app.i18n import N_, _
from benkar_app.ui.dialogs.form import Form, Ticks, as_typed, number_in, numbers_in
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import combo, fill

_MOST_ANSWERS = 200
_REPLACES = N_("The new table takes the place of the present data and of all its analyses. Undo brings them back.")
# The usual five-point scales, as a first suggestion; the longer phrases are tried first.
_SCALES = (
    (1, r"strongly disagree|very (poor|bad|dissatisfied)|never|διαφωνω απολυτα|καθολου|ποτε"),
    (5, r"strongly agree|excellent|very satisfied|always|συμφωνω απολυτα|παρα πολυ|παντα"),
    (3, r"neutral|neither.*|sometimes|ουτε.*|μετρια|ουδετερ.*"),
    (2, r"disagree|dissatisfied|rarely|διαφωνω|λιγο|σπανια"),
    (4, r"agree|satisfied|often|συμφωνω|πολυ|συχνα"),
)


def _numeric(session: Session) -> list[str]:
    names = [
        each.name for each in session.dataset.variables if each.kind == "number" and each.name != session.settings.id
    ]
    if not names:
        raise InputError(_("There is no column of numbers."))
    return names


def _ticks(session: Session, names: Iterable[str], ticked: Iterable[str]) -> Ticks:
    return Ticks(names, ticked, lambda name: session.dataset[name].title)


def _choice(session: Session, names: list[str], wanted: list[str]) -> QComboBox:
    box = combo({}, letters=24)
    titles = {name: session.dataset.brief_title(name) for name in names}
    fill(box, titles, next((name for name in wanted if name in names), None))
    return box


def rename_column(parent: QWidget, session: Session, old: str) -> None:
    name = QLineEdit(old)
    name.selectAll()

    def apply() -> None:
        new = " ".join(name.text().split())
        session.edit(_("Rename column"), lambda data: edits.rename_column(data, old, new), {old: new})

    Form(parent, _("Rename column"), "", [(_("Name"), name)], apply)


def missing_codes(parent: QWidget, session: Session, chosen: list[str]) -> None:
    names = [each.name for each in session.dataset.variables if each.holds_codes and each.name != session.settings.id]
    ticks = _ticks(session, names, chosen or session.settings.columns or ())
    codes = QLineEdit(
        as_typed(sorted({code for name in ticks.names() for code in session.dataset[name].missing_codes}))
    )
    codes.setPlaceholderText(_("none; for example, type 98; 99"))

    def apply() -> None:
        values, variables = tuple(sorted(set(numbers_in(codes.text())))), ticks.required()
        session.edit(
            _("Missing codes"),
            lambda data: data.with_variables(*(replace(data[name], missing_codes=values) for name in variables)),
        )

    text = _("In the ticked variables, these numbers stand for “no answer”. Leave the box empty for none.")
    Form(parent, _("Missing codes"), text, [(_("Codes"), codes), (_("Variables"), ticks)], apply)


def map_answers(parent: QWidget, session: Session, chosen: list[str]) -> None:
    dataset = session.dataset
    words = {
        each.name: each.categories[1][len(each.levels) :]
        for each in dataset.variables
        if each.name != session.settings.id
        and each.cells.is_word.any()
        and (each.kind in ("category", "number") or each.name in chosen)
    }
    words = {name: answers for name, answers in words.items() if len(answers) <= _MOST_ANSWERS}
    if not words:
        raise InputError(_("No column holds answers in words."))
    # Questions that share their answers with the chosen one are most likely on the same scale.
    first = next((name for name in chosen if name in words), None) or max(
        words, key=lambda name: sum(bool(set(words[name]) & set(other)) for other in words.values())
    )
    alike = [name for name, answers in words.items() if 2 * len(set(answers) & set(words[first])) >= len(answers)]
    ticks, table, given = _ticks(session, words, [*chosen, *alike]), QTableWidget(0, 2), dict[str, str]()
    table.setHorizontalHeaderLabels([_("Answer"), _("Number")])
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.verticalHeader().hide()

    def entries() -> dict[str, str]:
        cells = ([table.item(line, place) for place in (0, 1)] for line in range(table.rowCount()))
        return {answer.text(): number.text().strip() for answer, number in cells if answer and number}

    def list_answers() -> None:
        given.update(entries())
        suggested = _suggested([answer for name in ticks.names() for answer in words[name]])
        answers = {answer: given.get(answer, number) for answer, number in suggested.items()}
        table.setRowCount(len(answers))
        for line, (answer, number) in enumerate(sorted(answers.items(), key=lambda pair: (not pair[1], pair[1]))):
            table.setItem(line, 0, fixed := QTableWidgetItem(answer))
            fixed.setFlags(Qt.ItemFlag.ItemIsEnabled)
            table.setItem(line, 1, QTableWidgetItem(number))

    def apply() -> None:
        table.setCurrentCell(-1, -1)  # closes an editor that is still open
        numbers = {answer: np.nan if text == "-" else number_in(text) for answer, text in entries().items() if text}
        if not numbers:
            raise InputError(_("Give at least one answer a number."))
        names = ticks.required()

        def adjust(settings: Settings, data: Dataset) -> Settings:
            settings = settings.with_role([name for name in names if data[name].kind == "number"], "active", data.names)
            words_left = [name for name in settings.columns or () if data[name].kind != "number"]
            if settings.method == "mca" and len(words_left) < len(names) > 1:  # the answers are ratings now
                guesses = guess_roles(data, False)
                others = [
                    name for name in settings.columns or () if name not in names and guesses[name].role != "active"
                ]
                settings = settings.with_role([*words_left, *others], "supplementary", data.names)
                settings = replace(settings, method="ca", blanks="aside")
            return settings

        session.edit_with_roles(
            _("Map answers to numbers"), lambda data: edits.map_answers(data, names, numbers), adjust
        )

    list_answers()
    ticks.itemChanged.connect(lambda _item: list_answers())
    text = _("Give each answer its number, or - for “no answer”. An answer with nothing beside it stays as it is.")
    Form(parent, _("Map answers to numbers"), text, [(_("Variables"), ticks), (_("Answers"), table)], apply)


def _suggested(answers: list[str]) -> dict[str, str]:
    """A number for each answer of a five-point scale. None at all beside a further step, such as "Slightly agree"."""
    found = {
        answer: next((str(number) for number, pattern in _SCALES if re.fullmatch(pattern, fold(answer))), "")
        for answer in answers
    }
    known = {fold(answer) for answer, number in found.items() if number}
    longer = any(known & set(fold(answer).split()) for answer, number in found.items() if not number)
    return dict.fromkeys(found, "") if longer else found


def reverse_scale(parent: QWidget, session: Session, chosen: list[str]) -> None:
    names = _numeric(session)
    # The scale's ends are taken from all the active variables: one question may not have drawn every answer.
    active = [name for name in session.settings.columns or () if name in names]
    basis = active if set(chosen) <= set(active) and active else [name for name in chosen if name in names] or names
    slips = likely_missing_codes([session.dataset[name] for name in basis])
    levels = np.concatenate([np.setdiff1d(session.dataset[name].levels, slips.get(name, ())) for name in basis])
    ticks, low, high = (
        _ticks(session, names, chosen),
        QLineEdit(as_typed(np.sort(levels)[:1])),
        QLineEdit(as_typed(np.sort(levels)[-1:])),
    )

    def apply() -> None:
        ends, variables = sorted((number_in(low.text()), number_in(high.text()))), ticks.required()
        session.edit(_("Reverse a scale"), lambda data: edits.reverse_scale(data, variables, *ends))

    text = _(
        "The lowest answer becomes the highest, and the highest the lowest. Values off the scale stay as they are."
    )
    Form(parent, _("Reverse a scale"), text, [(_("Lowest"), low), (_("Highest"), high), (_("Variables"), ticks)], apply)


def cut_into_bands(parent: QWidget, session: Session, chosen: list[str]) -> None:
    names = _numeric(session)
    variable, cuts = (
        _choice(session, names, [*chosen, max(names, key=lambda name: len(session.dataset[name].levels))]),
        QLineEdit(),
    )

    def suggest() -> None:
        cuts.setText(as_typed(edits.suggested_cuts(session.dataset[variable.currentData()].numbers)))

    def apply() -> None:
        name, values = variable.currentData(), numbers_in(cuts.text())
        if not values:
            raise InputError(_("Give at least one value to cut at."))

        def adjust(settings: Settings, data: Dataset) -> Settings:
            bands = data.names[data.names.index(name) + 1]
            if settings.method == "mca" and name in (settings.columns or ()):  # the bands take its place
                return settings.with_role([bands], "active", data.names).with_role([name], "supplementary", data.names)
            return settings.with_role([bands], "supplementary", data.names)

        session.edit_with_roles(
            _("Cut into bands"), lambda data: edits.cut_into_bands(data, name, np.array(values)), adjust
        )

    suggest()
    variable.activated.connect(lambda _index: suggest())
    text = _("A new column gets each row's band. A band begins at each of these values; the quartiles are suggested.")
    Form(parent, _("Cut into bands"), text, [(_("Variable"), variable), (_("Cut at"), cuts)], apply)


def filter_rows(parent: QWidget, session: Session, chosen: list[str]) -> None:
    dataset, ticks, low, high = session.dataset, Ticks(), QLineEdit(), QLineEdit()
    names = [
        each.name
        for each in dataset.variables
        if each.kind == "number" or (each.kind == "category" and len(each.categories[1]) <= 2000)
    ]
    if not names:
        raise InputError(_("There is no column of numbers or categories to filter by."))
    box = _choice(session, names, [*chosen, *(session.settings.supplementary or ()), *(session.settings.columns or ())])

    def by_range() -> bool:
        return dataset[box.currentData()].kind == "number" and not dataset[box.currentData()].has_few_levels

    def offer() -> None:
        variable = dataset[box.currentData()]
        for widget in (ticks, ticks.buttons, low, high):
            form.fields.setRowVisible(widget, by_range() == (widget in (low, high)))
        if by_range():
            low.setText(as_typed(variable.levels[:1]))
            high.setText(as_typed(variable.levels[-1:]))
        else:
            answers = [*variable.categories[1], *[_("(no answer)")] * bool(variable.missing_count)]
            ticks.offer(answers, answers)

    def apply() -> None:
        variable = dataset[box.currentData()]
        if by_range():
            keep = (variable.numbers >= number_in(low.text())) & (variable.numbers <= number_in(high.text()))
            kept = f"{low.text().strip()} … {high.text().strip()}"
        else:
            codes, answers = variable.categories
            keep = np.isin(np.where(codes < 0, len(answers), codes), ticks.places())
            others = [ticks.item(place).text() for place in sorted(set(range(ticks.count())) - set(ticks.places()))]
            kept = ", ".join(ticks.names())
            if 0 < len(others) < len(ticks.names()):
                kept = _("all except {names}").format(names=", ".join(others))
        if not keep.any():
            raise InputError(_("That would leave no rows."))
        rule = f"{session.dataset.short_title(variable.name)}: {kept}"
        session.edit(_("Filter rows"), lambda data: edits.keep_only(data, keep, rule))

    text = _("Only these rows stay in the analysis. Data ▸ Include all rows brings the others back.")
    form = Form(
        parent,
        _("Filter rows"),
        text,
        [(_("Variable"), box), (_("Keep"), ticks), (_("From"), low), (_("To"), high)],
        apply,
    )
    offer()
    box.activated.connect(lambda _index: offer())


def _as_new_table(data: Dataset, columns_are_counts: bool) -> Study:
    data = replace(data, arguments=())
    return Study.of(
        data,
        Settings(
            "ca", data.names[0], tuple(data.names[1:]), (), rows_are="contingency" if columns_are_counts else "auto"
        ),
    )


def transpose(parent: QWidget, session: Session, _chosen: list[str]) -> None:
    def change(data: Dataset) -> Study:
        return _as_new_table(edits.transpose(data, settings.id or "", settings.columns or ()), False)

    settings, text = (
        session.settings,
        _("The active variables become the rows, and the other columns are left out.") + " " + _(_REPLACES),
    )
    Form(parent, _("Transpose"), text, [], lambda: session.edit(_("Transpose"), change))


def cross_tabulate(parent: QWidget, session: Session, chosen: list[str]) -> None:
    settings, dataset = session.settings, session.dataset
    names = [
        each.name for each in dataset.variables if each.name != settings.id and each.kind in ("number", "category")
    ]
    if len(names) < 2:
        raise InputError(_("This needs two columns of numbers or categories."))
    wanted = list(dict.fromkeys([*chosen, *(name for name in names if dataset[name].is_categorical), *names]))
    down, across = (
        _choice(session, names, wanted),
        _choice(session, names, [name for name in wanted if name in names][1:]),
    )

    def apply() -> None:
        pair = (down.currentData(), across.currentData())
        if pair[0] == pair[1]:
            raise InputError(_("Choose two different variables."))
        session.edit(
            _("Cross-tabulate"), lambda data: _as_new_table(edits.cross_tabulate(data, *pair, settings.weights), True)
        )

    Form(parent, _("Cross-tabulate"), _(_REPLACES), [(_("Rows"), down), (_("Columns"), across)], apply)

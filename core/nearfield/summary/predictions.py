"""The sections that KNN and regression have in common."""

from collections.abc import Sequence

import numpy as np

from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Supervised, score_remarks
from nearfield.arrays import Rows
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, PLAIN, Notation, Ruler
from nearfield.charts.scores import Bars, Curve
from nearfield.charts.sketch import Text
from nearfield.messages import InputError, Message
from nearfield.neighbors.vote import WEIGHTS
from nearfield.summary.content import Cell, Change, Grid, Quantity, Section
from nearfield.summary.differences import Contrast, first_of, row_cells
from nearfield.summary.method import distance_name, yes_or_no

MOST_BARS, MOST_MISSES = 10, 10


def against_baseline(
    result: Supervised, note: Message, scores: Sequence[tuple[Message, float]], notation: Notation
) -> Section:
    """Chart the model's score, which comes first, beside others."""
    title, values = Message("Against a plain guess"), [value for _, value in scores]
    series = [
        Series(name, name, "faint" if at else "accent") for at, (name, _) in enumerate(scores)
    ]
    top = 1 if notation.percent else max(values)
    chart = Bars(title, series, values, Ruler(0, top or 1, notation), notation)
    note = Message.joined([note, *score_remarks(result)])
    grid = Grid.of_bars(chart, "", Message("Value"))
    return Section(title, note, [chart], figures=grid, narrow=True)


def columns_that_matter(weights: dict[str, float], found: Sequence[Contrast]) -> Section:
    """Show what the model loses without each column, or else what each says by itself."""
    title = Message("Which columns matter")
    note = Message(
        "How much the held-out error grows without each column, as a share of a plain guess's."
    )
    if not weights:
        weights = {each.name: each.strength for each in found}
        note = Message(
            "The model weighs all columns alike. This is how much of each one's variation goes "
            "with the answer."
        )
    if not weights:
        return Section(title, Message("No column varies."), narrow=True)
    names, values = [*weights][:MOST_BARS], [*weights.values()][:MOST_BARS]
    if len(weights) > MOST_BARS:
        note = Message.joined([note, first_of(MOST_BARS, len(weights))])
    series = [Series(name, name, "accent") for name in names]
    chart = Bars(title, series, values, Ruler(0, max(values) or 1, PERCENT), PERCENT)
    grid = Grid.of_bars(chart, Message("Column"), Message("Share"))
    return Section(title, note, [chart], figures=grid, narrow=True)


def against_setting(
    title: Message,
    names: tuple[Message, Message],
    result: Supervised,
    now: Change,
    notation: Notation,
) -> Section:
    """Chart a score against the setting `now`. `names` are those of the two."""
    try:
        curve = result.curve()
    except InputError as refusal:
        return Section(title, refusal.message, narrow=True)
    (setting, score), used = names, now.value
    assert isinstance(used, int | float)
    best = float(curve.scores[np.searchsorted(curve.values, curve.best)])
    choice = Message("{name} = {value}", name=setting, value=PLAIN(curve.best))
    notes = [Message("The best is {choice}, with {score}.", choice=choice, score=notation(best))]
    is_tuned = result.is_tuned and now.path.endswith(".k") and "k" not in result.settings.fixed
    if is_tuned and curve.best != used:
        notes.append(Message("Tuning goes by a steadier measure, and chose k = {k}.", k=used))
    if curve.training_scores is not None:
        notes.append(Message("The dashed line scores the rows that the model has seen."))
    points = curve.values, curve.scores, curve.best, used, notation, curve.training_scores
    pairs = zip(curve.values.tolist(), curve.scores.tolist(), strict=True)
    rows = [[Quantity(value), Quantity(scored, notation)] for value, scored in pairs]

    def change(value: float) -> Change:
        return Change(now.path, type(used)(value))

    offer = Message("Use {choice}", choice=choice), change(curve.best)
    return Section(
        title,
        Message.joined(notes),
        [Curve(score, setting, *points)],
        figures=Grid([setting, score], rows),
        note_without_charts=notes[0],
        narrow=True,
        choose=change,
        offer=None if curve.best == used or is_tuned else offer,
    )


def neighbour_settings(result: Supervised) -> list[tuple[Message, Cell]]:
    settings, weights = result.settings, WEIGHTS[result.settings.weights]
    return [
        (Message("Tune automatically"), yes_or_no(result.is_tuned)),
        (Message("Neighbours, k"), str(settings.k)),
        (Message("Distance"), distance_name(settings.metric, settings.p)),
        *[(Message("Learned distance"), yes_or_no(bool(result.space.embedding)))] * result.is_tuned,
        (Message("Weights"), weights.title),
        *[(Message("Width"), f"{settings.width:g}")] * weights.has_width,
    ]


def misses(
    note: Message,
    space: Space,
    rows: Rows,
    found: Sequence[Contrast],
    answers: dict[Text, Sequence[Cell]],
) -> list[Section]:
    """List some rows of the space, with a column for each of the `answers`."""
    if not len(rows):
        return []
    ids = space.ids[rows]
    (first, *headings), cells = row_cells(space.dataset, ids, [each.column for each in found[:4]])
    lines = [
        [place, *said, *rest]
        for (place, *rest), *said in zip(cells, *answers.values(), strict=True)
    ]
    grid = Grid([first, *answers, *headings], lines, ids=ids.tolist())
    return [Section(Message("The worst mistakes"), note, grid=grid, quotes_rows=True)]

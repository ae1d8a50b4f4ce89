"""What was assumed and prepared, and the settings that repeat a result."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Role, Source, Table
from nearfield.messages import MOST_NAMED, Message, listed
from nearfield.metrics import METRICS
from nearfield.pipeline.encoders import codes_text
from nearfield.summary.content import Cell, Grid, Section

MOST_LISTED = 60  # columns of one role, in a summary
_BY_ROLE: dict[Role, Message] = {
    "feature": Message("Features"),
    "label": Message("Label"),
    "weight": Message("Weight in k-means"),
    "id": Message("Id"),
    "ignored": Message("Describe"),
}
_PREDICTED = Message("To predict")
_BY_TREATMENT = {
    ("log", ""): Message("On a log scale"),
    ("ordered", ""): Message("Ordered"),
    ("unused", "describes"): Message("Only describing the result"),
    ("unused", "blank"): Message("Left out as mostly blank"),
    ("unused", "diverse"): Message("Left out for too many different values"),
    ("unused", "constant"): Message("Left out as the same in every row"),
}
_SCALINGS = {
    "none": Message("The features are not scaled."),
    "standard": Message("The features are standardised."),
    "range": Message("The features are scaled from 0 to 1."),
}
SCALING_TITLES = {
    "none": Message("not scaled"),
    "standard": Message("standardised"),
    "range": Message("scaled from 0 to 1"),
}


def assumptions(table: Table, space: Space | None, most: int = MOST_NAMED) -> list[Message]:
    """Return a line on how the table was read, on its columns, of doubts, and on preparing.

    A list of columns names up to `most` of them.
    """
    scaling = [_SCALINGS[space.recipe.scaling.kind]] if space else []
    lines = [
        [*_dialect(table.source), *scaling],
        _roles(table, space, most),
        reading_notes(table.source),
        _preparation(space, most) if space else [],
    ]
    return [Message.joined(line) for line in lines if line]


def _preparation(space: Space, most: int) -> list[Message]:
    """Return what the preparation did besides scaling."""
    treatments = space.recipe.treatments
    said = [
        Message("{role}: {names}.", role=title, names=listed(names, most))
        for (kind, reason), title in _BY_TREATMENT.items()
        if (names := [t.name for t in treatments if t.kind == kind and reason in ("", t.reason)])
    ]
    if coded := [f"{t.name} = {codes_text(t)}" for t in treatments if t.missing_codes]:
        said.append(Message("Read as missing: {names}.", names=listed(coded, most)))
    if space.recipe.is_location:
        said.append(Message("The features are places on the globe."))
    if filled := int(np.count_nonzero(space.filled)):
        said.append(Message("Rows with a filled gap: {n:,}.", n=filled))
    if space.aside:
        said.append(Message("Rows set aside: {n:,}.", n=len(space.aside.ids)))
    return said


def reading_notes(source: Source) -> list[Message]:
    """Return what the reader was unsure of, left out or retyped."""
    return [Message("{note}.", note=note) for note in source.assumptions]


def left_out_remarks(count: int) -> list[Message]:
    return [Message("Rows that lack a value and have no result: {n:,}.", n=count)] * bool(count)


def _dialect(source: Source) -> list[Message]:
    said = []
    if source.photo:
        width, height = source.photo.grid.size
        said.append(
            Message("The picture has {width:,} × {height:,} pixels.", width=width, height=height)
        )
    if source.encoding:
        said.append(Message("Encoding: {name}.", name=source.encoding.upper()))
    if source.separator:
        name = SEPARATORS.get(source.separator, source.separator)
        said.append(Message("Separator: {name}.", name=name))
    if source.sheet and (len(source.sheets) < 2 or "sheet" in dict(source.overrides)):  # else noted
        said.append(Message("Sheet: {name}.", name=source.sheet))
    if source.decimal == ",":
        said.append(Message("The decimal mark is a comma."))
    return said


def _roles(table: Table, space: Space | None, most: int) -> list[Message]:
    """Name the columns by the part that they play in the fit, which may not be their role."""
    titles: list[Message | None] = [_BY_ROLE[role] for role in table.roles]
    if space and space.columns:
        titles = [_BY_ROLE["ignored" if role == "feature" else role] for role in table.roles]
        for at, treatment in zip(space.columns, space.recipe.treatments, strict=True):
            titles[at] = _BY_ROLE["feature"] if treatment.names else None  # the next line says why
        if space.target is not None:
            titles[space.target] = _PREDICTED
    pairs = list(zip(table.names, titles, strict=True))
    return [
        Message("{role}: {names}.", role=title, names=listed(names, most))
        for title in dict.fromkeys([_BY_ROLE["feature"], _PREDICTED, *_BY_ROLE.values()])
        if (names := [name for name, own in pairs if own == title])
    ]


def method(result: Result, settings: Iterable[tuple[Message, Cell]]) -> Section:
    space = result.space
    dataset = space.dataset
    lines = assumptions(_without_quoted_cells(dataset.table), space, MOST_LISTED)
    lines += left_out_remarks(space.left_out)
    if dataset.is_edited:
        lines.append(Message("The rows were edited by hand. The saved scene repeats this result."))
    grid = Grid([Message("Setting"), Message("Value")], [*settings])
    return Section(Message("How this was made"), Message.joined(lines, "\n"), grid=grid)


def _without_quoted_cells(table: Table) -> Table:
    """A word among numbers may be a remark about a person, so a report only counts such cells."""
    inner = (dict(one.arguments).get("note", one) for one in table.source.assumptions)
    notes = tuple(one for one in inner if isinstance(one, Message))
    return Table(table.columns, replace(table.source, assumptions=notes))


def distance_name(metric: str, p: float) -> Message:
    title = METRICS[metric].title
    power = Message("p = {p:g}", p=p)
    return (
        Message("{first}, {second}", first=title, second=power) if metric == "minkowski" else title
    )


def yes_or_no(value: bool) -> Message:
    return Message("Yes") if value else Message("No")


def preparation_title(space: Space) -> Message:
    """Say in a few words what may set one pane's preparation apart from another's."""
    scaling = space.recipe.scaling
    what = SCALING_TITLES[scaling.kind]
    if n := len(space.aside.ids) if space.aside else 0:
        what = Message("{n:,} rows set aside", n=n) if n > 1 else Message("1 row set aside")
    elif scaling.kind == "none" and not space.settings.preset.infers:
        what = Message("as is") if scaling.fill is None else Message("gaps filled")
    if space.settings.preset.infers:
        return Message("Preparation: automatic ({what})", what=what)
    return Message("Preparation: {what}", what=what)

"""What was assumed about a table, in words: for the window and the command line alike."""

from collections.abc import Sequence

import numpy as np

from nearfield.analysis.space import Space
from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Role, Source, Table
from nearfield.messages import Message
from nearfield.preparation.wording import codes_text

MOST_NAMED = 5
LONGEST_NAME = 30

_BY_ROLE: dict[Role, Message] = {
    "feature": Message("Features"),
    "label": Message("Label"),
    "weight": Message("Weight in k-means"),
    "id": Message("Id"),
    "ignored": Message("Ignored"),
}
_PREDICTED, _NOT_FITTED = Message("To predict"), Message("Not fitted")
_TITLES = (_BY_ROLE["feature"], _PREDICTED, *_BY_ROLE.values(), _NOT_FITTED)
_BY_TREATMENT = {
    ("log", ""): Message("On a log scale"),
    ("ordered", ""): Message("Ordered"),
    ("unused", "blank"): Message("Left out as mostly blank"),
    ("unused", "diverse"): Message("Left out for too many different values"),
    ("unused", "constant"): Message("Left out as the same in every row"),
}
_SCALINGS = {
    "none": Message("The features are not scaled."),
    "standard": Message("The features are standardised."),
    "range": Message("The features are scaled from 0 to 1."),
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
    ]
    lines.append(_preparation(space, most) if space else [])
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


def separator_name(separator: str) -> str | Message:
    return SEPARATORS.get(separator, separator)


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _without_middle(text: str) -> str:
    third = LONGEST_NAME // 3
    return text if len(text) <= LONGEST_NAME else f"{text[:third]}…{text[1 - 2 * third :]}"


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
        said.append(Message("Separator: {name}.", name=separator_name(source.separator)))
    if source.sheet and (len(source.sheets) < 2 or "sheet" in dict(source.overrides)):  # else noted
        said.append(Message("Sheet: {name}.", name=source.sheet))
    if source.decimal == ",":
        said.append(Message("The decimal mark is a comma."))
    return said


def _roles(table: Table, space: Space | None, most: int) -> list[Message]:
    """Name the columns by the part that they play in the fit, which may not be their role."""
    titles = [_BY_ROLE[role] for role in table.roles]
    if space and space.columns:
        titles = [_NOT_FITTED if title == _BY_ROLE["feature"] else title for title in titles]
        for at in space.columns:
            titles[at] = _BY_ROLE["feature"]
        if space.target is not None:
            titles[space.target] = _PREDICTED
    names: dict[Message, list[str]] = {title: [] for title in _TITLES}
    for name, title in zip(table.names, titles, strict=True):
        names[title].append(name)
    return [
        Message("{role}: {names}.", role=title, names=listed(own, most))
        for title, own in names.items()
        if own
    ]


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str | Message:
    shown = [shortened(name) for name in names[:most]]
    if len(set(shown)) < len(shown):  # a survey's questions often differ only at the end
        shown = [_without_middle(name) for name in names[:most]]
    first = ", ".join(shown)
    more = len(names) - most
    return Message("{names} and {n:,} more", names=first, n=more) if more > 0 else first

"""Bringing a scene of an earlier format up to date, so that it keeps the results that it had."""

import re
from typing import Any

from nearfield.data.reading.roles import guess_amount
from nearfield.data.table import Table
from nearfield.pipeline.recipe import as_it_is
from nearfield.pipeline.variable import Variable
from nearfield.scene.schema import encode

VERSION = 3

# The settings that format 1 lacks, by their paths in a pane, each with the value (as JSON) that
# gives the old result. A new setting needs a line here unless its default is sure to do that.
FORMAT_1: dict[str, object] = {
    "features.choices": [],
    "features.aside": [],
}


def migrate(contents: dict[str, Any], version: int, table: Table) -> None:
    """Rewrite the `scene` object of a file in place."""
    if version < 2:
        _from_format_1(contents, table)
    if version < 3:
        for pane in contents["panes"]:
            earlier = pane.get("earlier", {})
            pane |= {"earlier": earlier.get("clusters", []), "named_rows": earlier.get("named", [])}


def _from_format_1(contents: dict[str, Any], table: Table) -> None:
    for pane in contents["panes"]:
        for path, value in FORMAT_1.items():
            *holders, name = path.split(".")
            holder = pane
            for each in holders:
                holder = holder.setdefault(each, {})
            holder[name] = value
        _scaling_to_recipe(pane["features"], table)
        _keep_target(pane, table)
    _keep_rival_rate(contents)


def _keep_rival_rate(contents: dict[str, Any]) -> None:
    """Format 1's RPCL, in a pane or on a button in the notes, is the classic one."""
    for pane in contents["panes"]:
        if pane.get("kmeans", {}).get("start") == "rpcl":
            pane["kmeans"]["start"] = "rpcl-classic"
    if notes := contents.get("notes"):
        contents["notes"] = re.sub(r'(kmeans\.start="?rpcl)\b', r"\1-classic", notes)


def _features(features: dict[str, Any], table: Table) -> list[int]:
    return features.get("only") or [at for at, role in enumerate(table.roles) if role == "feature"]


def _keep_target(pane: dict[str, Any], table: Table) -> None:
    """Format 1's default target was a numeric label, or else the last numeric feature."""
    features, regression = _features(pane["features"], table), pane.setdefault("regression", {})
    numeric = (
        at
        for at in (table.label, *reversed(features))
        if at is not None and table.columns[at].numbers is not None
    )
    if regression.get("target") is None and (old := next(numeric, None)) != guess_amount(
        table, features
    ):
        regression["target"] = old


def _scaling_to_recipe(features: dict[str, Any], table: Table) -> None:
    """Format 1 kept only the scaling. It took numbers as they are, and one-hot encoded text."""
    if basis := features.get("basis"):
        columns = (table.columns[at] for at in _features(features, table))
        treatments = tuple(as_it_is(Variable.of(column)) for column in columns)
        basis["recipe"] = {"treatments": encode(treatments), "scaling": basis.pop("scaling")}

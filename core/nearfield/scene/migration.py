"""Bringing a scene of an earlier format up to date, so that it keeps the results that it had."""

import re
from pathlib import PurePath
from typing import Any

from nearfield.data.headings import says, says_only, words_of
from nearfield.data.kinds import profile
from nearfield.data.roles import guess_amount
from nearfield.data.table import Table
from nearfield.pipeline.recipe import as_it_is
from nearfield.pipeline.variable import PLAIN, Variable
from nearfield.scene.schema import encode
from nearfield.scene.settings import AUTOMATIC

VERSION = 3


def migrate(contents: dict[str, Any], version: int, table: Table) -> None:
    """Rewrite the `scene` object of a file in place. A setting that it lacks takes its default."""
    if version < 2 and (notes := contents.get("notes")):  # a button may name a start
        contents["notes"] = re.sub(r'(kmeans\.start="?rpcl)\b', r"\1-classic", notes)
    for pane in contents["panes"] if version < 3 else ():
        features, kmeans = pane.setdefault("features", {}), pane.setdefault("kmeans", {})
        if version < 2:
            _scaling_to_recipe(features, table)
            if kmeans.get("start") == "rpcl":
                kmeans["start"] = "rpcl-classic"
        _keep_target(pane, table, version)
        _keep_open_bands_unordered(features, table)
        features["format_2"] = kmeans["format_2"] = True
        (features.get("basis") or {}).get("recipe", {}).pop("weights", None)
        earlier = pane.get("earlier", {})
        pane |= {"earlier": earlier.get("clusters", []), "named_rows": earlier.get("named", [])}


def _features(features: dict[str, Any], table: Table) -> list[int]:
    return features.get("only") or [at for at, role in enumerate(table.roles) if role == "feature"]


def _keep_open_bands_unordered(features: dict[str, Any], table: Table) -> None:
    """Format 2 found no order in bands that end with one such as "60 and up"."""
    chosen = dict(features.setdefault("choices", []))
    for at in _features(features, table) if features.get("scale") == AUTOMATIC else ():
        column = table.columns[at]
        if at in chosen or column.numbers is not None or column.declared.kind == "ordinal":
            continue
        if any("and up" in level.casefold() for level in profile(column).levels):
            features["choices"].append([at, "categories"])


def _keep_target(pane: dict[str, Any], table: Table, version: int) -> None:
    """Format 1's default target was a numeric label, or else the last numeric feature.

    Format 2 went by the headings first, where there were more than two features.
    """
    features, regression = _features(pane["features"], table), pane.setdefault("regression", {})
    places = (at for at in (table.label, *reversed(features)) if at is not None)
    numeric = [at for at in places if table.columns[at].numbers is not None]
    in_file_name = set(words_of(PurePath(table.source.name).stem))

    def evidence(at: int) -> tuple[bool, ...]:
        name, numbers, is_label = table.names[at], table.columns[at].numbers, at == table.label
        is_date = says(name, "year", "month") or says_only(name, "day", "date")
        is_amount = not (is_date or says(name, "coordinate"))
        assert numbers is not None
        return (
            says(name, "response") or (is_label and says_only(name, "target")),
            is_amount and len(name) > 2 and in_file_name.issuperset(words_of(name) or [""]),
            says(name, "amount"),
            says_only(name, "amount"),
            is_label,
            is_amount and {x for x in numbers[:1000].tolist() if x == x} != {0, 1},
        )

    if version == 2 and len(features) > 2:
        numeric.sort(key=evidence, reverse=True)
    if regression.get("target") is None and numeric and numeric[0] != guess_amount(table, features):
        regression["target"] = numeric[0]


def _scaling_to_recipe(features: dict[str, Any], table: Table) -> None:
    """Format 1 kept only the scaling. It took numbers as they are, and one-hot encoded text."""
    if basis := features.get("basis"):
        columns = (table.columns[at] for at in _features(features, table))
        treatments = tuple(as_it_is(Variable.of(column, PLAIN)) for column in columns)
        basis["recipe"] = {"treatments": encode(treatments), "scaling": basis.pop("scaling")}

"""The automatic preparation as a scikit-learn transformer."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, get_args

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data.table import Table
from nearfield.estimator import Transformer
from nearfield.messages import InputError
from nearfield.pipeline.automatic import fit_automatic
from nearfield.pipeline.encoders import Choice
from nearfield.pipeline.recipe import Recipe
from nearfield.pipeline.variable import Variable, columns_of, gaps, location_among, variable_from


class TablePreparation(Transformer):
    """Turn a table of numbers, words and gaps into numbers that distances can be measured in.

    It takes a data frame, a dict of columns, an array, or the features of a `Table`.

    clustering: prepare for k-means, where far values stop at three deviations, and categories
        count half if the numbers outnumber them.
    treatments: overrules the choice for some columns, by name: "number", "log", "ordered" or
        "categories".

    Fitting sets `recipe_`, whose `treatments` tell what is done to each column.
    """

    _estimator_type = "transformer"
    recipe_: Recipe

    def __init__(
        self, clustering: bool = False, treatments: Mapping[str, Choice] | None = None
    ) -> None:
        self.clustering = clustering
        self.treatments = treatments

    def fit(self, X: object, y: object = None, *, without: Sequence[int] = ()) -> Self:
        """Learn from the rows that have any feature, but for those whose numbers are `without`."""
        columns, choices = columns_of(X, features_only=True), self.treatments or {}
        for name, choice in choices.items():
            if name not in columns or choice not in get_args(Choice):
                raise InputError(
                    "Cannot treat {name!r} as {choice!r}. Name a feature and one of: {choices}.",
                    name=name,
                    choice=choice,
                    choices=", ".join(get_args(Choice)),
                )
        variables = [variable_from(name, column) for name, column in columns.items()]
        fitted = _has_any(variables)
        fitted[list(without)] = False
        if len(variables) == 2 and location_among(variables) == (1, 0):
            variables.reverse()
        if not fitted.all():
            variables = [variable.take(fitted) for variable in variables]
        self.recipe_ = fit_automatic(variables, clustering=self.clustering, choices=choices)
        self.n_features_in_, self.feature_names_in_ = len(columns), np.array([*columns], object)
        return self

    def transform(self, X: object) -> Floats:
        """Columns are found by name, and only those that are used are needed."""
        self._check_fitted()
        columns, treatments = columns_of(X, features_only=False), self.recipe_.treatments
        if not (isinstance(X, Table | Mapping) or hasattr(X, "columns")):
            self._check_width(len(columns))
            columns = dict(zip(self.feature_names_in_, columns.values(), strict=True))
        if absent := [each.name for each in treatments if each.names and each.name not in columns]:
            raise InputError(
                "X lacks the columns {names}. Give the columns that were fitted.",
                names=", ".join(absent),
            )
        blank = Variable("", np.full(len(next(iter(columns.values()))), np.nan))
        values = self.recipe_.transform(
            [variable_from(t.name, columns[t.name]) if t.names else blank for t in treatments]
        )
        return self._as_output(values, X)

    def fit_transform(self, X: object, y: object = None) -> Floats:
        return self.fit(X).transform(X)

    def has_features(self, X: object) -> Mask:
        """Return which rows have a value in any of the columns. The window answers only those."""
        self._check_fitted()
        columns = columns_of(X, features_only=False)
        names = [name for name in self.feature_names_in_ if name in columns]
        return _has_any([variable_from(name, columns[name]) for name in names])

    def _names_out(self, names_in: list[str]) -> list[str]:
        return list(self.recipe_.names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags


def _has_any(variables: Sequence[Variable]) -> Mask:
    return gaps(variables, len(variables[0].values)) < len(variables)

"""The pipeline as a scikit-learn transformer."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, get_args

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.estimator import Transformer
from nearfield.messages import InputError
from nearfield.pipeline.fitting import Options, fit_recipe
from nearfield.pipeline.recipe import Recipe
from nearfield.pipeline.variable import Choice, Variable, columns_of, has_names, location_among


class TablePreparation(Transformer):
    """Turn a table of numbers, words, dates and gaps into numbers to measure distances in.

    It takes a pandas or polars frame, a dict of columns, an array, or the features of a `Table`,
    and prepares them as the window prepares an opened table.

    Parameters
    ----------
    clustering : bool
        Prepare for k-means. Far values then stop at three deviations, categories count half if
        the numbers outnumber them, and dates and text are left out unless they are all there is.
    treatments : dict, optional
        Overrules the choice for some columns, by name: "number", "log", "ordered", "categories",
        "cycle", "date", "list" or "text".
    same_unit : bool, optional
        Whether a table of numbers stays unscaled. By default it does only where its headings or
        values plainly show one unit.
    shapes : bool
        Take out each row's level, so that rows are compared by their shapes.

    Attributes
    ----------
    recipe_ : Recipe
        The fitted pipeline. Its `treatments` tell what is done to each column.

    Examples
    --------
    >>> people = {"age": [23, 61, None], "town": ["Ayr", "Bath", "Cork"]}
    >>> TablePreparation().fit(people).get_feature_names_out().tolist()
    ['age', 'town=Ayr', 'town=Bath', 'town=Cork']
    """

    _estimator_type = "transformer"
    recipe_: Recipe

    def __init__(
        self,
        clustering: bool = False,
        treatments: Mapping[str, Choice] | None = None,
        same_unit: bool | None = None,
        shapes: bool = False,
    ) -> None:
        self.clustering = clustering
        self.treatments = treatments
        self.same_unit = same_unit
        self.shapes = shapes

    def fit(self, X: object, y: object = None, *, without: Sequence[int] = ()) -> Self:
        """Learn from the rows that have any feature, but for those whose numbers are `without`."""
        columns = columns_of(X, features_only=True)
        variables = [Variable.of(column) for column in columns.values()]
        self._check_treatments(dict(zip(columns, variables, strict=True)))
        if len(variables) == 2 and location_among(variables) == (1, 0):
            variables.reverse()
        fitted = self._options(X).usable(variables, len(variables[0].values))
        fitted[list(without)] = False
        if not fitted.all():
            variables = [variable.take(fitted) for variable in variables]
        self.recipe_ = fit_recipe(variables, self._options(X))
        self.n_features_in_, self.feature_names_in_ = len(columns), np.array([*columns], object)
        return self

    def transform(self, X: object, *, keep_gaps: bool = False) -> Floats:
        """Return the model's numbers. Columns are found by name, and unused ones may be absent.

        With `keep_gaps`, a missing number stays NaN, for a model that learns from gaps.
        """
        self._check_fitted()
        columns, treatments = columns_of(X, features_only=False), self.recipe_.treatments
        if not has_names(X):
            self._check_width(len(columns))
            columns = dict(zip(self.feature_names_in_, columns.values(), strict=True))
        if absent := [each.name for each in treatments if each.names and each.name not in columns]:
            raise InputError(
                "X lacks the columns {names}. Give the columns that were fitted.",
                names=", ".join(absent),
            )
        blank = Variable("", np.full(len(next(iter(columns.values()))), np.nan))
        variables = [each.read(columns[each.name]) if each.names else blank for each in treatments]
        return self._as_output(self.recipe_.transform(variables, keep_gaps=keep_gaps), X)

    def fit_transform(self, X: object, y: object = None) -> Floats:
        return self.fit(X).transform(X)

    def has_features(self, X: object) -> Mask:
        """Return which rows have a value in any of the columns. The window answers only those."""
        self._check_fitted()
        columns = columns_of(X, features_only=False)
        found = [Variable.of(columns[name]) for name in self.feature_names_in_ if name in columns]
        return self._options(X).usable(found, len(found[0].values))

    def _options(self, X: object) -> Options:
        return Options(
            clustering=self.clustering,
            choices=self.treatments or {},
            same_unit=self.same_unit,
            shapes=self.shapes,
            headed=has_names(X),
        )

    def _check_treatments(self, variables: Mapping[str, Variable]) -> None:
        for name, choice in (self.treatments or {}).items():
            offered = variables[name].choices() if name in variables else get_args(Choice)
            if name not in variables or choice not in offered:
                raise InputError(
                    "Cannot treat {name!r} as {choice!r}. Name a feature and one of: {choices}.",
                    name=name,
                    choice=choice,
                    choices=", ".join(offered),
                )

    def _names_out(self, names_in: list[str]) -> list[str]:
        return list(self.recipe_.names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

"""What every estimator shares: scikit-learn's conventions, without depending on it."""

import copy
import importlib
import inspect
import sys
from numbers import Integral
from typing import Any, ClassVar, Self, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, as_matrix
from nearfield.messages import InputError, Message

Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"


class Estimator:
    """Parameters are the constructor's arguments, stored untouched and checked by `fit`."""

    _estimator_type: ClassVar[str]  # "clusterer", "classifier", "regressor" or "transformer"
    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        """Change constructor arguments. They take effect at the next `fit`."""
        known = self.get_params()
        for name, value in parameters.items():
            if name not in known:
                raise InputError(
                    "{model} has no parameter {name!r}. Choose from: {choices}.",
                    model=type(self).__name__,
                    name=name,
                    choices=", ".join(known),
                )
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copy, as joblib may hand over read-only arrays, which would compile the kernels again."""
        vars(self).update(copy.deepcopy(state))

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this method

        kind = self._estimator_type
        return utils.Tags(
            estimator_type=None if kind == "transformer" else kind,
            target_tags=utils.TargetTags(required=kind in ("classifier", "regressor")),
            classifier_tags=utils.ClassifierTags() if kind == "classifier" else None,
            regressor_tags=utils.RegressorTags() if kind == "regressor" else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise _not_fitted(
                Message("This {model} is not fitted yet. Call fit.", model=type(self).__name__)
            )

    def _remember_columns(self, X: object, matrix: Floats) -> None:
        """Keep how many columns there are and a data frame's names, to check queries against."""
        self.n_features_in_ = matrix.shape[1]
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, object)

    def _check_width(self, given: int) -> None:
        if given != self.n_features_in_:
            raise InputError(
                "X has {given} features, but {model} is expecting {expected} features as input. "
                "Give the columns that it was fitted on.",
                given=given,
                model=type(self).__name__,
                expected=self.n_features_in_,
            )

    def _checked_query(self, X: ArrayLike, *, allow_missing: bool = False) -> Floats:
        """Return `X` as a matrix with the columns that this model was fitted on."""
        self._check_fitted()
        matrix = as_matrix(X, allow_missing=allow_missing)
        self._check_width(matrix.shape[1])
        names, fitted = _column_names(X), list(getattr(self, "feature_names_in_", ()))
        if names and fitted and names != fitted:
            raise InputError(
                "X has the columns {given}, but the model was fitted on {expected}. "
                "Give those, in that order.",
                given=", ".join(names),
                expected=", ".join(fitted),
            )
        return matrix


class Transformer(Estimator):
    """An estimator whose `transform` gives named columns, as an array or as a data frame."""

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Return the names of the columns that `transform` gives."""
        self._check_fitted()
        fitted = getattr(self, "feature_names_in_", None)
        if input_features is None:
            numbered = [f"x{at}" for at in range(self.n_features_in_)]
            return np.array(self._names_out(numbered if fitted is None else list(fitted)), object)
        names = np.asarray(input_features, object).tolist()
        if fitted is not None and names != list(fitted):
            raise InputError("input_features is not equal to feature_names_in_. Leave it out.")
        if len(names) != self.n_features_in_:
            raise InputError(
                "input_features should have length equal to the number of features, {count}.",
                count=self.n_features_in_,
            )
        return np.array(self._names_out(names), object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a "pandas" or a "polars" frame, or by "default" an array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise InputError(
                "Unknown output {name!r}. Use 'default', 'pandas' or 'polars'.", name=transform
            )
        if transform:
            self._sklearn_output_config = {"transform": transform}  # the name that clone copies
        return self

    def _names_out(self, names_in: list[str]) -> list[str]:
        return names_in

    def _as_output(self, values: Floats, X: object) -> Floats:
        """Return what `X` was transformed into, in the form that `set_output` asked for."""
        shared = sys.modules["sklearn"].get_config() if "sklearn" in sys.modules else {}
        own = getattr(self, "_sklearn_output_config", {})
        form = own.get("transform", shared.get("transform_output", "default"))
        if form == "default":
            return values
        library, names = importlib.import_module(form), self.get_feature_names_out().tolist()
        if form == "polars":
            return cast(Floats, library.DataFrame(values, names, orient="row"))
        index = X.index if isinstance(X, library.DataFrame) else None
        return cast(Floats, library.DataFrame(values, index, names))


def checked_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise InputError(
            "{name} must be a whole number from 1 up, not {value!r}.", name=name, value=value
        )
    return int(value)


def seed_entropy(random_state: object) -> int | None:
    """Return the number that seeds a run. None asks for a new one each time."""
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(16))
    if random_state is None:
        return None
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    raise InputError(
        "random_state must be None, a whole number from 0, or a numpy generator, not {value!r}.",
        value=random_state,
    )


def _not_fitted(message: Message) -> InputError:
    """Return a refusal that is also scikit-learn's `NotFittedError`, if that is loaded."""
    if (exceptions := sys.modules.get("sklearn.exceptions")) is None:
        return InputError(message)
    members = {"__reduce__": lambda _: (_not_fitted, (message,))}
    kind = type("NotFittedError", (InputError, exceptions.NotFittedError), members)
    return cast(InputError, kind(message))


def _column_names(X: object) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []

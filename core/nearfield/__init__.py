"""Fast, exact k-means and nearest neighbours, following scikit-learn's conventions."""

from nearfield.messages import InputError

__all__ = [
    "InputError",
]

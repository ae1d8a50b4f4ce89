"""Values as Python source. Text gets there through `repr` alone, and floats read back exactly."""

import pprint
import textwrap
from collections.abc import Mapping, Sequence

from nearfield.arrays import Floats

WIDTH = 88
_INDENT = "    "


def call(start: str, sources: Sequence[str], keywords: Mapping[str, object]) -> str:
    """Return `start(sources, keywords)`, on one line if it fits. `sources` are code already."""
    arguments = [*sources, *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    body = "".join(f"{argument},\n" for argument in arguments)
    return f"{start}(\n{textwrap.indent(body, _INDENT)})"


def array(name: str, values: Floats) -> str:
    return call(f"{name} = np.array", [_literal(values.tolist())], {})


def _literal(value: object) -> str:
    return pprint.pformat(value, width=WIDTH - len(_INDENT), compact=True, sort_dicts=False)

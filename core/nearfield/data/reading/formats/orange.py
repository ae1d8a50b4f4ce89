"""The two ways in which Orange states the columns' types and roles in a header."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from nearfield.data.cells import DeclaredType, Kind
from nearfield.data.column import SINGLE_ROLES, Role

Declarations: TypeAlias = tuple[Mapping[int, Role], Mapping[int, DeclaredType]]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "label"),
    **dict.fromkeys(("m", "meta", "i", "ignore"), "ignored"),
    **dict.fromkeys(("w", "weight"), "weight"),
}
_PREFIX = re.compile(r"([cmi]?)([CDST]?)(?<=.)#(\S.*)")


def declarations_below(names: Sequence[str], below: Sequence[Sequence[str]]) -> Declarations | None:
    """Read a row of types and a row of flags, or return None if these are other rows."""
    if len(below) < 2:
        return None
    types, flags = ([_words(cell) for cell in row[: len(names)]] for row in below)
    single = [words[0] for words in types if len(words) == 1]  # several words list the levels
    is_flagged = all(word in _ROLES or "=" in word for words in flags for word in words)
    if not (single and set(single) <= set(_KINDS) and is_flagged):
        return None
    return _declarations(types, flags)


def without_prefixes(names: list[str]) -> tuple[list[str], Declarations]:
    """Read the one-row form, in which cD#species is a discrete class.

    One capital before a # in one name is not enough: that may be about the language C#.
    """
    parts = [m.groups() if (m := _PREFIX.fullmatch(name)) else ("", "", name) for name in names]
    flags, types, bare = zip(*parts, strict=True)
    if not any(flags) and sum(map(bool, types)) < 2:
        return names, ({}, {})
    declared = _declarations([one.lower().split() for one in types], [one.split() for one in flags])
    return list(bare), declared


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell.strip()) if word]


def _declarations(types: Sequence[list[str]], flags: Sequence[list[str]]) -> Declarations:
    """Of several classes, the first is the label, and likewise of weights."""
    roles = {at: _ROLES[word] for at, words in enumerate(flags) for word in words if word in _ROLES}
    later = [at for one in SINGLE_ROLES for at in [at for at in roles if roles[at] == one][1:]]
    return roles | dict.fromkeys(later, "ignored"), {
        at: DeclaredType("category", tuple(words)) if words[1:] else DeclaredType(_KINDS[words[0]])
        for at, words in enumerate(types)
        if words
    }

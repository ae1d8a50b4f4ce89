"""What a file says about a column's type."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

Kind: TypeAlias = Literal["number", "category", "ordinal", "text", "date"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SHEET_NUMBER = "Number"  # the storage of a workbook's numbers, which may be whole or not


@dataclass(frozen=True)
class DeclaredType:
    """The defaults describe a column of a CSV file, which says nothing."""

    kind: Kind | None = None  # what the values mean; "ordinal" is a category with ranked levels
    levels: tuple[str, ...] = ()  # a category's values, in the file's order
    storage: str | None = None  # how a typed format held them, as polars spells it: "Float32"
    missing: tuple[str, ...] = ()  # cells that stand for no value, such as a survey's 99
    hidden: bool = False  # in the workbook


UNDECLARED = DeclaredType()

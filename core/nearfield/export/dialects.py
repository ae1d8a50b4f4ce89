"""Writing a rule's formulas as SQL, or as a workbook in which they are live."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from nearfield.arrays import Floats
from nearfield.messages import InputError
from nearfield.pipeline.formula import Formula, total

MOST_SQL_COLUMNS, MOST_SHEET_COLUMNS = 2_000, 16_384  # SQLite's limit, and Excel's
LONGEST_FORMULA = 8_192  # in Excel
READY_ROWS, READY_CELLS = 5_000, 250_000  # that a workbook has formulas in
COORDINATE, CENTRE = Formula("coordinate"), Formula("centre")
_IS_NUMBER = (
    "LTRIM({0}, '+-.0123456789eE') = '' AND LTRIM({0}, '+-.eE') <> '' "
    "AND NOT ({0} GLOB '*[0-9.][-+]*' OR {0} GLOB '*.*.*')"
)
_ISO = (
    'TEXT(YEAR({0})*10000+MONTH({0})*100+DAY({0}),"0000\\-00\\-00")'
    '&TEXT(HOUR({0})*10000+MINUTE({0})*100+SECOND({0}),"\\ 00\\:00\\:00")'
)
# Each operation in SQL, and in a spreadsheet, where #N/A stands for null.
_OPERATIONS = {
    **{sign: (f"({{0}} {sign} {{1}})", f"({{0}}{sign}{{1}})") for sign in "+-*/=<>"},
    **{name: (f"{name.upper()}({{0}})",) * 2 for name in ("sin", "cos", "abs", "lower")},
    "power": ("POWER({0}, {1})", "({0}^{1})"),
    "asinh": ("(SIGN({0}) * LN(ABS({0}) + SQRT({0} * {0} + 1)))", "ASINH({0})"),
    "floor": ("FLOOR({0})", "INT({0})"),
    "if": ("CASE WHEN {0} THEN {1} ELSE {2} END", "IF({0},{1},{2})"),
    "or else": ("COALESCE({0}, {1})", "IFERROR({0},{1})"),
    "lacks": ("CASE WHEN {0} IS NULL THEN 1 ELSE 0 END", "IF(ISERROR({0}),1,0)"),
    "unless": ("NULLIF({0}, {1})", "IF({0}={1},NA(),{0})"),
    "text": ("COALESCE(TRIM(CAST({0} AS TEXT)), '')", 'TRIM({0}&"")'),
    "date": (
        "NULLIF(CAST({0} AS TEXT), '')",
        f'IF({{0}}="",NA(),IF(ISNUMBER({{0}}),{_ISO},{{0}}))',
    ),
    "number": (
        f"CASE WHEN {_IS_NUMBER} THEN CAST({{0}} AS DOUBLE PRECISION) END",
        'IF({0}="",NA(),_xlfn.NUMBERVALUE({0},".","|"))',
    ),
    # A spreadsheet has read the cell already, and in its own way: {2} is 100 for a percentage.
    "typed or": ("{1}", "IF(ISNUMBER({0}),{0}*{2},{1})"),
    "part": ("SUBSTR({0}, {1}, {2})", "MID({0},{1},{2})"),
    "join": ("({0} || {1})", "({0}&{1})"),
    "replace": ("REPLACE({0}, {1}, {2})", "SUBSTITUTE({0},{1},{2})"),
    "contains": ("(INSTR({0}, {1}) > 0)", "ISNUMBER(FIND({1},{0}))"),
    "is text": ("(TYPEOF({0}) IN ('text', 'VARCHAR'))", "ISTEXT({0})"),
    "has digit": (
        "({0} GLOB '*[0-9]*')",
        "(SUMPRODUCT(1*ISNUMBER(FIND({{0,1,2,3,4,5,6,7,8,9}},{0})))>0)",
    ),
    "has thousands": ("({0} GLOB '*.???*')", 'ISNUMBER(SEARCH(".???",{0}))'),
}


@dataclass(frozen=True, eq=False)
class Rule:
    """A row's cluster is the first of those with the least sum of `term` over its coordinates."""

    notes: Sequence[str]
    headings: Sequence[str]  # of the table that it expects
    outputs: Sequence[str]  # the names of the two columns that it adds
    coordinates: Sequence[Formula]
    is_usable: Formula
    term: Formula  # of COORDINATE and CENTRE
    centres: Floats
    names: Sequence[str]
    formats: Mapping[int, str]  # for the columns that a spreadsheet would otherwise misread


class _Dialect:
    """Renders formulas, and gathers those that get a column, each after all that it refers to."""

    which: ClassVar[int]

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.columns: list[tuple[int, str]] = []  # how many steps lead to each, and its code
        self.known: dict[Formula, tuple[int, str]] = {}

    def code(self, value: Any) -> str:
        return self._rendered(value)[1]

    def column(self, value: Formula) -> str:
        """Give a formula the next column, and return a reference to that."""
        self.columns.append(self._rendered(value))
        return self.reference(len(self.columns) - 1)

    def _rendered(self, value: Any) -> tuple[int, str]:
        if not isinstance(value, Formula):
            return 0, self.constant(value)
        operation, arguments = value.operation, value.arguments
        if value in self.known:
            return self.known[value]
        if operation == "code":
            return 0, arguments[0]
        if operation == "cell":
            return 0, self.cell(*arguments)
        if operation == "named":
            reference = self.column(*arguments)
            return self.known.setdefault(value, (self.columns[-1][0] + 1, reference))
        if operation == "look up":
            step, key = self._rendered(arguments[0])
            return step, self.look_up(key, arguments[1])
        steps, codes = zip(*map(self._rendered, arguments), strict=True)
        return max(steps), _OPERATIONS[operation][self.which].format(*codes)

    def term(self, coordinate: str, centre: str) -> str:
        self.known |= {COORDINATE: (0, coordinate), CENTRE: (0, centre)}
        return self.code(self.rule.term)

    def constant(self, value: str | float) -> str:
        raise NotImplementedError

    def cell(self, column: int) -> str:
        raise NotImplementedError

    def reference(self, column: int) -> str:
        raise NotImplementedError

    def look_up(self, key: str, table: Mapping[Any, int]) -> str:
        """Return the value whose key is exactly this one, or else a gap."""
        raise NotImplementedError


class _Sql(_Dialect):
    which = 0

    def constant(self, value: str | float) -> str:
        if isinstance(value, str):
            return "'{}'".format(value.replace("'", "''").replace("\0", ""))
        # Without an exponent, DuckDB would take a fraction for a DECIMAL, which overflows.
        written = repr(value if isinstance(value, int) else float(value))
        needs_none = isinstance(value, int) or "e" in written
        return written if needs_none else f"{written.removesuffix('.0')}e0"

    def cell(self, column: int) -> str:
        return f"data.{_identifier(self.rule.headings[column])}"

    def reference(self, column: int) -> str:
        return f"v{column + 1}"

    def look_up(self, key: str, table: Mapping[Any, int]) -> str:
        cases = " ".join(f"WHEN {self.constant(one)} THEN {at}" for one, at in table.items())
        return f"CASE {key} {cases} END"


def write_sql(rule: Rule, path: Path) -> None:
    sql = _Sql(rule)
    is_usable, *coordinates = map(sql.column, (rule.is_usable, *rule.coordinates))
    _check_size(len(sql.columns) + len(coordinates) < MOST_SQL_COLUMNS)
    row = ""
    for step in sorted({step for step, _ in sql.columns}):
        made = (f"{code} AS v{at + 1}" for at, (s, code) in enumerate(sql.columns) if s == step)
        listed = ",\n        ".join(made)
        earlier = f"*,\n        {listed}\n      FROM ({row}) AS step{step}"
        row = f"SELECT {earlier if row else listed}"
    centre = [f"c{at + 1}" for at in range(len(coordinates))]
    terms = [Formula("code", (code,)) for code in map(sql.term, coordinates, centre)]
    values = ",\n".join(
        f"  ({', '.join(map(sql.constant, (at, *place)))})"
        for at, place in enumerate(rule.centres.tolist())
    )
    names = " ".join(f"WHEN {at} THEN {sql.constant(name)}" for at, name in enumerate(rule.names))
    cluster, name = map(_identifier, rule.outputs)
    notes = ("".join(c if c.isprintable() else " " for c in note) for note in rule.notes)
    query = f"""
WITH centres (cluster, {", ".join(centre)}) AS (VALUES
{values}
)
SELECT labelled.*, CASE labelled.{cluster} {names} END AS {name}
FROM (
  SELECT data.*, (
    SELECT cluster FROM (
      SELECT cluster, {is_usable} AS usable, {sql.code(total(terms))} AS distance
      FROM centres, ({row}) AS prepared
    ) AS measured
    WHERE usable AND distance IS NOT NULL
    ORDER BY distance, cluster LIMIT 1
  ) AS {cluster}
  FROM data
) AS labelled;
"""
    path.write_text("".join(f"-- {note}\n" for note in notes) + query, "utf-8")


def _identifier(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""').replace("\0", ""))


class _Spreadsheet(_Dialect):
    """No text of the user's is part of a formula: each lies in a cell of the sheet `rule`."""

    which = 1

    def __init__(self, rule: Rule, constants: Any) -> None:
        super().__init__(rule)
        self._sheet, self._rows = constants, 0

    def stored(self, values: Sequence[Any]) -> str:
        """Write constants in the next row, and return a reference to them."""
        _check_size(len(values) <= MOST_SHEET_COLUMNS)
        for at, value in enumerate(values):
            write = self._sheet.write_string if isinstance(value, str) else self._sheet.write_number
            write(self._rows, at, value)
        self._rows += 1
        last = f":${_letters(len(values) - 1)}${self._rows}" * (len(values) > 1)
        return f"rule!$A${self._rows}{last}"

    def constant(self, value: str | float) -> str:
        if isinstance(value, str):
            return self.stored([value]) if value else '""'
        return f"({value})" if value < 0 else str(value)

    def cell(self, column: int) -> str:
        return f"{_letters(column)}#"  # the mark becomes each row's number

    def reference(self, column: int) -> str:
        return self.cell(len(self.rule.headings) + len(self.rule.outputs) + column)

    def look_up(self, key: str, table: Mapping[Any, int]) -> str:
        keys, are_text = self.stored([*table]), isinstance(next(iter(table)), str)
        matches = f"EXACT({keys},{key})" if are_text else f"({keys}={key})"
        return f"SUMPRODUCT({matches}*{self.stored([*table.values()])})/SUMPRODUCT(1*{matches})"


def write_workbook(rule: Rule, path: Path) -> None:
    import xlsxwriter

    book = xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True})
    data, notes, constants = map(book.add_worksheet, ("data", "notes", "rule"))
    sheet, width = _Spreadsheet(rule, constants), len(rule.headings)
    # The coordinates come after all that they need, so that they lie side by side.
    is_usable, named = sheet.column(rule.is_usable), [*map(sheet.code, rule.coordinates)]
    row = [sheet.column(Formula("code", (code,))) for code in named]
    terms = [sheet.term(f"{row[0]}:{row[-1]}", sheet.stored(c)) for c in rule.centres.tolist()]
    sums = [sheet.column(Formula("code", (f"SUMPRODUCT({term})",))) for term in terms]
    cells, distances = f"A#:{_letters(width - 1)}#", f"{sums[0]}:{sums[-1]}"
    headed = f"SUMPRODUCT(1*EXACT($A$1:${_letters(width - 1)}$1,{sheet.stored(rule.headings)}))"
    nearest = f'IFERROR(IF({is_usable},MATCH(MIN({distances}),{distances},0)-1,NA()),"")'
    formulas = [
        f'IF(COUNTA({cells})=0,"",IF({headed}={width},{nearest},NA()))',
        f'IF({sheet.cell(width)}="","",INDEX({sheet.stored(rule.names)},1,{sheet.cell(width)}+1))',
        *(code for _, code in sheet.columns),
    ]
    _check_size(width + len(formulas) <= MOST_SHEET_COLUMNS)
    _check_size(max(map(len, formulas)) < LONGEST_FORMULA * 0.8)  # a row's number takes room
    bold = book.add_format({"bold": True})
    for at, heading in enumerate((*rule.headings, *rule.outputs)):
        style = book.add_format({"num_format": rule.formats[at]}) if at in rule.formats else None
        data.set_column(at, at, min(max(len(heading) + 2, 12), 40), style)
        data.write_string(0, at, heading, bold)
    data.set_column(width + 2, width + len(formulas) - 1, None, None, {"hidden": True})
    data.freeze_panes(1, 0)
    for number in range(2, 2 + max(min(READY_ROWS, READY_CELLS // len(formulas)), 10)):
        for at, code in enumerate(formulas, width):
            data.write_formula(number - 1, at, code.replace("#", str(number)), None, "")
    notes.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
    for at, note in enumerate(rule.notes):
        notes.write_string(at, 0, note)
    book.close()
    path.write_bytes(packed.getbuffer())


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _check_size(fits: bool) -> None:
    if not fits:
        raise InputError("The rule would need too many columns. Use fewer features or clusters.")

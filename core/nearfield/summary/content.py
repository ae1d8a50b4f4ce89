"""What a summary holds: words, figures and charts, with nothing of where they will be shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nearfield.analysis.rows import Subset
from nearfield.arrays import Rows
from nearfield.charts.images import Exhibit, ImageGrid, Portrait
from nearfield.charts.numbers import PERCENT, PLAIN, Notation
from nearfield.charts.scores import Bars, CrossTable
from nearfield.charts.sketch import ON_PAPER, Drawable, Pigment, Text, series_colour
from nearfield.messages import Message

_ONLY_CENTRES = Message("Each image is a group's centre.")


@dataclass(frozen=True)
class Quantity:
    """A number that reads well, and is still a number in a spreadsheet."""

    value: float
    notation: Notation = PLAIN
    side: int = 0  # 1 or -1 where it is above or below the rest, beyond chance

    @classmethod
    def share(cls, value: float) -> "Quantity":
        return cls(value, PERCENT)

    @classmethod
    def count(cls, value: int) -> "Quantity":
        return cls(value, Notation(0))

    @property
    def mark(self) -> str:
        return ("", "▲ ", "▼ ")[self.side]

    def __str__(self) -> str:
        return self.mark + self.notation(self.value)


Cell = Text | Quantity


def cell_text(cell: Cell, translate: Callable[[str], str]) -> str:
    return cell.render(translate) if isinstance(cell, Message) else str(cell)


@dataclass(frozen=True, eq=False)
class Grid:
    """A small table. Its first column names the rows."""

    headings: Sequence[Text]
    rows: Sequence[Sequence[Cell]]
    inks: Sequence[Pigment] = ()  # of a dot before each row
    ids: Sequence[int] = ()  # where each row is a row of the data
    marks: Mapping[tuple[int, int], Pigment] = field(default_factory=dict)  # by row and column

    @property
    def worded_columns(self) -> set[int]:
        """The columns without a number, which are set to the left."""
        every = range(len(self.headings))
        return {at for at in every if not any(isinstance(row[at], Quantity) for row in self.rows)}

    def pieces(self, width: int) -> list["Grid"]:
        """Cut a wide table into several, each with the first column and `width` of the others."""
        return [
            replace(
                self,
                headings=[self.headings[0], *self.headings[at : at + width]],
                rows=[[row[0], *row[at : at + width]] for row in self.rows],
                marks={
                    (row, column - at + 1): ink
                    for (row, column), ink in self.marks.items()
                    if column >= at
                },
            )
            for at in range(1, len(self.headings), width)
        ]


@dataclass(frozen=True)
class Fact:
    name: Text
    value: Quantity
    whole: Quantity  # the same of all rows

    @property
    def whole_in_words(self) -> Message:
        return Message("all: {value}", value=str(self.whole))

    def in_words(self) -> Message:
        own = Message("{name}: {value}", name=self.name, value=str(self.value))
        return Message("{name} ({scale})", name=own, scale=self.whole_in_words)


@dataclass(frozen=True, eq=False)
class Card:
    """One cluster at a glance."""

    number: int
    name: Text
    is_suggested: bool  # else the user gave or accepted the name
    size: int
    share: float
    facts: Sequence[Fact]
    typical_ids: Rows  # from the nearest to its centre
    portrait: Portrait | None = None  # in place of facts, where the rows are images

    @property
    def badge(self) -> str:
        """Its number, unless it has a name and an image: beside a digit, a number misleads."""
        return "" if self.portrait and not self.is_suggested else str(self.number)

    @property
    def size_in_words(self) -> Message:
        return Message("1 row") if self.size == 1 else Message("{n:,} rows", n=self.size)


@dataclass(frozen=True)
class Change:
    """A setting's new value."""

    path: str
    value: object


@dataclass(frozen=True, eq=False)
class Section:
    title: Message
    note: Text = ""
    charts: Sequence[Drawable] = ()
    grid: Grid | None = None
    further: Sequence[Drawable] = ()  # charts that say less, shown on request
    figures: Grid | None = None  # what the charts show, for a spreadsheet
    note_without_charts: Text = ""  # where `note` speaks of them
    narrow: bool = False  # whether half the width is enough
    quotes_rows: bool = False  # then a report has it only on request
    # What choosing a spot of a chart asks for: rows to list, or a change.
    choose: Callable[[Any], Subset | Change] | None = None
    offer: tuple[Message, Subset | Change] | None = None

    @classmethod
    def of_bars(cls, title: Message, note: Text, bars: Bars, *headings: Text) -> "Section":
        pairs = zip(bars.series, bars.values, strict=True)
        rows: list[list[Cell]] = [[it.name, Quantity(value, bars.notation)] for it, value in pairs]
        return cls(title, note, [bars], figures=Grid(headings, rows), narrow=len(rows) <= 16)

    @classmethod
    def of_counts(cls, title: Message, note: Text, table: CrossTable, **more: Any) -> "Section":
        lines = zip(table.rows, table.counts.tolist(), strict=True)
        rows = [[row.name, *map(Quantity.count, counts)] for row, counts in lines]
        figures = Grid([table.names[0], *(column.name for column in table.columns)], rows)
        return cls(title, note, [table], figures=figures, **more)

    @property
    def is_long(self) -> bool:
        """Whether it may run over from one printed page to the next."""
        return len(self.charts) > 3 or (self.grid is not None and len(self.grid.rows) > 15)


def first_of(shown: int, count: int) -> Message:
    return Message("These are the first {n:,} of {count:,}.", n=shown, count=count)


def sampled(note: Message, used: int, rows: int) -> Message:
    said = Message("This is from a sample of {n:,} rows.", n=used)
    return note if used == rows else Message.joined([note, said])


@dataclass(frozen=True, eq=False)
class Summary:
    title: Text
    lead: Text  # the finding, in a sentence or two
    cards: Sequence[Card] = ()
    sections: Sequence[Section] = ()
    colours: Mapping[int, str] = field(default_factory=dict)  # of the inks that the user chose
    weight: str | None = None  # the column that the cards' shares are of, in place of rows

    def colour(self, ink: Pigment) -> str:
        """Return an ink's colour on paper, as "#rrggbb"."""
        if isinstance(ink, str):
            return ON_PAPER[ink]
        return self.colours.get(ink) or series_colour(ink)

    def without_rows(self) -> "Summary":
        """Return what can be sent on without giving away any row of the data."""
        cards = [
            replace(card, portrait=replace(card.portrait, greys=card.portrait.greys[:1]))
            if card.portrait
            else card
            for card in self.cards
        ]
        sections = [
            replace(
                each,
                charts=[
                    replace(one, examples={}) if isinstance(one, CrossTable) else one
                    for one in each.charts
                ],
            )
            for each in self.sections
            if not each.quotes_rows
        ]
        return replace(self, cards=cards, sections=sections)

    @property
    def has_suggested_names(self) -> bool:
        return any(card.is_suggested for card in self.cards)

    @property
    def cards_and_sections(self) -> Sequence[Section]:
        """The sections, after one that stands for the cards where there is no place for cards."""
        if not self.cards:
            return self.sections
        rows: list[list[Cell]] = []
        for card in self.cards:
            counts = map(Quantity.count, (card.number, card.size))
            facts = Message.joined([*map(Fact.in_words, card.facts)], "\n")
            rows.append([card.name, *counts, Quantity.share(card.share), facts])
        headings = Message("Name"), Message("Group"), Message("Rows"), Message("Share")
        title, grid = Message("The groups"), Grid([*headings, Message("What sets it apart")], rows)
        first = Section(title, self.cards_note, grid=grid)
        if centres := [
            Exhibit(card.portrait.greys[0], card.number, [card.name, card.size_in_words])
            for card in self.cards
            if card.portrait
        ]:
            first = Section(title, _ONLY_CENTRES, [ImageGrid(title, centres)], figures=grid)
        return [first, *self.sections]

    @property
    def cards_note(self) -> Message:
        if images := max((len(it.portrait.greys) for it in self.cards if it.portrait), default=0):
            typical = Message("The large image is the centre, and the small ones are typical rows.")
            return typical if images > 1 else _ONLY_CENTRES
        values = Message("Values are means or shares.")
        if self.weight:
            values = Message(
                "Each group's share is of “{name}”. The other values are means or shares of "
                "its rows, each counted once.",
                name=self.weight,
            )
        names = Message("Names are suggested by what sets each group apart.")
        return Message.joined([values, names]) if self.has_suggested_names else values

    @property
    def lines(self) -> list[list[Section]]:
        """The sections from top to bottom, with narrow neighbours side by side."""
        lines: list[list[Section]] = []
        for section in self.sections:
            if section.narrow and lines and [each.narrow for each in lines[-1]] == [True]:
                lines[-1].append(section)
            else:
                lines.append([section])
        return lines

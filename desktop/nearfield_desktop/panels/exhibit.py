"""What the Label view shows of the row in question, and of the rows like it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from nearfield.analysis.labelling import Labelling
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import nearest_rows
from nearfield.analysis.space import Space
from nearfield.analysis.views.imagery import imagery_of
from nearfield.data.kinds import profile
from nearfield.data.row_images import Greys
from nearfield.data.table import Column
from nearfield.messages import Message, shortened
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import View
from nearfield.scene.typed import name_column
from nearfield_desktop.render.images import tile_html
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.cell_table import cell_text

MOST_VALUES, ALIKE_IMAGES, ALIKE_ROWS = 8, 6, 3
EMBEDDING_FROM = 50  # columns, of which no single one tells a reader anything
LONGEST_TEXT, LONGEST_ALIKE = 2000, 90  # characters
IMAGE, THUMBNAIL = 164, 48  # pixels


@dataclass(frozen=True, eq=False)
class Exhibit:
    """The row in question and then the rows like it, as images, as text or as telling values."""

    result: Labelling
    number: int  # in the Table, from 1
    codes: list[int]  # of their classes. A check at random hides them, since it tests them.
    greys: Greys | None
    texts: list[str]  # none where the table has no sentences
    values: list[list[str]]  # a column's name, and then its cells

    @classmethod
    def of(cls, result: Labelling, view: View, memo: Memo) -> "Exhibit":
        assert result.question
        space, own = result.space, result.question.row
        ids, imagery = space.ids[[own]], imagery_of(space, view, memo)
        if len(space.ids) > 1:
            count = ALIKE_IMAGES if imagery else ALIKE_ROWS
            ids = np.append(ids, nearest_rows(result, int(ids[0]), count).ids)
        rows = np.searchsorted(space.ids, ids)
        prose, telling = (None, []) if imagery else _telling(space, own)
        return cls(
            result,
            int(np.searchsorted(space.dataset.ids, ids[0])) + 1,
            np.where(result.asking == "random", UNLABELLED, result.spread.labels[rows]).tolist(),
            imagery.of_rows(rows) if imagery else None,
            [prose.text_at(at) for at in ids.tolist()] if prose else [],
            [[each.name, *(cell_text(each, at) or "–" for at in ids.tolist())] for each in telling],
        )

    @property
    def classes(self) -> Sequence[str]:
        return self.result.space.dataset.classes

    @property
    def suggestion(self) -> int:
        result = self.result
        is_disputed = result.asking == "disputed"
        return result.question.rivals[0] if result.question and is_disputed else self.codes[0]

    def reason(self) -> Message:
        result, question = self.result, self.result.question
        assert question
        rivals = [shortened(self.classes[code]) for code in question.rivals]
        if result.asking == "random":
            return Message("It was drawn at random. To keep the check fair, nothing is suggested.")
        if result.asking == "disputed":
            return Message(
                "Its label is “{given}”, but {share:.0%} of its neighbours' vote is for “{other}”.",
                given=shortened(self.classes[self.codes[0]]),
                share=result.disputes.shares[0],
                other=rivals[0],
            )
        if question.is_typical:
            place = Message("It is typical of a group that has no label yet.")
        elif len(rivals) > 1:
            first, second = rivals
            place = Message("It lies between “{first}” and “{second}”.", first=first, second=second)
        else:
            place = Message("Few labels reach it.")
        follow = Message("About {n:,} rows follow it.", n=question.followers)
        return Message.joined([place, follow]) if question.followers > 1 else place

    def as_html(self, palette: Sequence[str], width: int) -> tuple[str, str]:
        """Return what stands above the classes' chips, and the rows like it that stand below."""
        heading = _muted(tr("Rows like it"))
        if self.greys is not None:
            side = min(THUMBNAIL, width // ALIKE_IMAGES - 8)
            own, alike = _framed(self.greys[:1], IMAGE), _framed(self.greys[1:], side)
            return f"<center>{own}</center>", heading + alike
        colours = [(*palette, appearance().theme.neutral)[code] for code in self.codes[1:]]
        dots = [f'<font color="{colour}">●</font>&nbsp;' for colour in colours]
        above = "".join(
            f"<big>{escape(shortened(own, LONGEST_TEXT))}</big>" for own in self.texts[:1]
        )
        if self.values:
            names = [escape(shortened((*self.classes, "")[code], 12)) for code in self.codes[1:]]
            above += f'<table width="100%" cellpadding="2"><tr><td><td><td colspan="3">{heading}'
            above += _line(["", f"<b>{escape(tr('This row'))}</b>", *map(str.__add__, dots, names)])
            for name, own, *others in self.values:
                cells = (_muted(tr("same")) if each == own else _html(each) for each in others)
                above += _line([_muted(name), f"<b>{_html(own)}</b>", *cells])
        texts = (escape(shortened(text, LONGEST_ALIKE)) for text in self.texts[1:])
        below = "".join(map(_line, zip(dots, texts, strict=False)))
        return above, below and f'{heading}<table cellspacing="3">{below}'


def _html(text: str) -> str:
    return escape(text).replace("_", "_\N{ZERO WIDTH SPACE}")  # where a long name may wrap


def _muted(text: str) -> str:
    return f'<font color="{appearance().theme.muted}">{_html(text)}</font>'


def _line(cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells)


def _framed(greys: Greys, side: int) -> str:
    """Return images in a row. They are enlarged smoothly, since square pixels are hard to read."""
    from PIL import Image, ImageOps

    smooth = (np.asarray(ImageOps.contain(Image.fromarray(one), (side, side))) for one in greys)
    frame = f"border: 1px solid {appearance().theme.line}"
    cells = "".join(f'<td style="{frame}">{tile_html(grey, side)}</td>' for grey in smooth)
    return f'<table cellspacing="3" cellpadding="1"><tr>{cells}</table>'


def _telling(space: Space, own: int) -> tuple[Column | None, list[Column]]:
    """Return the column of sentences, and those in which a row is farthest from the average."""
    columns, is_embedding = space.dataset.by_id.columns, len(space.columns) >= EMBEDDING_FROM
    worded = [each for each in columns if each.numbers is None and each.role != "label"]
    kinds = ("text", "id") if is_embedding else ("text",)
    prose = next((each for kind in kinds for each in worded if profile(each).kind == kind), None)
    if prose and is_embedding:
        return prose, []
    gaps = (space.X[own] - space.X[:: len(space.X) // 1000 + 1].mean(axis=0)) ** 2
    farthest = np.argsort(-np.bincount(space.recipe.sources, gaps), kind="stable")
    places = [name_column(space.dataset.table), *(space.columns[at] for at in farthest)]
    shown = [at for at in places if at is not None and columns[at] is not prose]
    return prose, [columns[at] for at in sorted(shown[: 3 if prose else MOST_VALUES])]

"""Finding what only the user can settle about an opened table, the weightiest first."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Score, Supervised
from nearfield.arrays import Labels
from nearfield.data.headings import mentions, says, words_of
from nearfield.data.kinds import FEW_LEVELS, GLANCE, profile, whole_numbers
from nearfield.data.roles import repeating_ids, target_candidates
from nearfield.data.table import Column, Table
from nearfield.files import stamp_of
from nearfield.messages import Message, listed, shortened
from nearfield.pipeline.recipe import measurements
from nearfield.pipeline.units import largest_family
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import CLASSES_CHOSEN, with_choice, with_role, with_target
from nearfield.scene.dataset import Dataset
from nearfield.scene.doubts import Answer, Doubt, option, reading_option
from nearfield.scene.opening import is_opened_table, read_again
from nearfield.scene.scene import Scene
from nearfield.scene.shaping import with_one_row_per

MOST_DOUBTS = 3
CHANGED = "read anew"  # how the key starts of the doubt about a file that has changed
EDITS_LOST = Message("Reading it again undoes the cells, rows and labels that you changed here.")
MOST_CANDIDATES = 4  # the others are among the columns' roles
HOPELESS = 0.9  # of a plain guess's error; a guessed target that leaves more may be the wrong one
LEVEL_COLUMNS, LEVEL_SHARE, LEVEL_ROWS = 5, 0.8, 5_000  # see `differ_only_by_level`
_WEIGHTS = {"weight", "weights", "wt", "wgt", "pweight", "权重"}
_OF_A_SAMPLE = {"survey", "sample", "sampling", "case", "design", "final"}


def open_doubts(
    scene: Scene,
    index: int,
    result: Result | None,
    memo: Memo,
    read: Callable[..., Table] | None = None,
    path: Path | None = None,
) -> list[Doubt]:
    """Return the first doubts that a pane has not settled. `read` reads the table at `path`."""
    pane, dataset = scene.panes[index], scene.dataset
    table, settings = dataset.table, pane.settings
    if not is_opened_table(dataset):
        return []
    found = [*_readings(dataset, read, path)] if read else []
    if settings.needs_classes or settings.has_target:
        is_labelling = pane.mode == "label" or pane.label.answers  # that makes its own column
        if not (is_labelling or (settings.has_target and pane.regression.target is not None)):
            found += memo.call(_target, table, index, settings.has_target, _is_hopeless(result))
    elif dataset.shaped.original is None:
        found += memo.call(_rows_and_weights, table)
    is_prepared = pane.mode == "kmeans" and pane.features.preset.infers
    if is_prepared:
        found += memo.call(_codes, table, tuple(at for at, _ in pane.features.choices))
    found += result.doubts if result else ()
    if isinstance(result, KMeansResult) and result.model:
        if result.far:
            found.append(_far_rows(result.far, index))
        if is_prepared and differ_only_by_level(result.space, result.model.labels_):
            found.append(_levels(index))
    return [doubt for doubt in found if doubt.key not in pane.settled][:MOST_DOUBTS]


def _readings(dataset: Dataset, read: Callable[..., Table], path: Path | None) -> Iterator[Doubt]:
    """Two doubts that the same keyword settles are one."""
    table, warning = dataset.table, [EDITS_LOST] if dataset.is_edited else []
    if path and table.source.differs_from(path):
        change = partial(read_again, read=read)
        again = Answer(Message("Use it as it is now"), change, "--read-again")
        note = Message("{name} has changed since these rows were read from it.", name=path.name)
        key = f"{CHANGED}: {stamp_of(path)}"
        keep = Answer(Message("Keep these rows"))
        yield Doubt(key, Message.joined([note, *warning]), (keep, again))
    for keyword, one in {each.keyword: each for each in table.source.doubts}.items():
        if keyword != "header" or table.source.header or _may_be_names(table):
            change = partial(read_again, read=read, changes={keyword: one.value})
            other = Answer(one.other, change, reading_option(keyword, one.value))
            note = Message.joined([Message("{note}.", note=one.note), *warning])
            yield Doubt(f"read: {keyword}", note, (Answer(Message("That is right")), other))


def _may_be_names(table: Table) -> bool:
    """Whether the first row has only words, or whole numbers in order, as years would be."""
    first = np.array([one.numbers[0] for one in table.columns if one.numbers is not None])
    is_in_order = len(first) > 2 and abs(np.sign(np.diff(first)).sum()) == len(first) - 1
    return not len(first) or bool(is_in_order and not (first % 1).any())


def target_answers(table: Table, index: int, is_amount: bool) -> tuple[Answer, ...]:
    return tuple(
        Answer(
            Message("{name}", name=shortened(table.names[at])),
            partial(with_target, target=at, pane=index),
            option("--target", table.names[at]),
        )
        for at in target_candidates(table, amounts=is_amount).columns[:MOST_CANDIDATES]
    )


def _is_hopeless(result: Result | None) -> bool:
    if not (isinstance(result, Supervised) and result.tuning and isinstance(result.score, Score)):
        return False
    is_named = mentions(result.target_name, "target", "outcome", "response", "amount")
    return not is_named and result.split.task.error_share(result.score.predicted) > HOPELESS


def _target(table: Table, index: int, is_amount: bool, is_hopeless: bool) -> list[Doubt]:
    """A column that only stands last is taken without asking, unless it cannot be predicted."""
    found, said = target_candidates(table, amounts=is_amount), []
    is_taken = is_amount or found.is_evident
    if (found.is_evident and not is_hopeless) or len(found.columns) <= is_taken:
        return []
    if is_taken:
        said.append(Message("It is taken to be “{name}”.", name=table.names[found.columns[0]]))
    if is_hopeless:
        said.append(Message("That is predicted hardly better than by a plain guess."))
    question = Message.joined([Message("Which column is to be predicted?"), *said])
    key = "target amount" if is_amount else CLASSES_CHOSEN
    return [Doubt(key, question, target_answers(table, index, is_amount))]


def _rows_and_weights(table: Table) -> list[Doubt]:
    found = []
    for name in (table.names[at] for at in repeating_ids(table)[:1]):
        question = Message(
            "Each “{name}” has several rows, which may land in different clusters.", name=name
        )
        title = Message("One row for each {name}", name=shortened(name))
        per = Answer(title, partial(with_one_row_per, per=name), option("--per", name))
        found.append(Doubt("per", question, (Answer(Message("Keep the rows")), per)))
    weights = [at for at, column in enumerate(table.columns) if _may_weigh_rows(column)]
    for at in weights[:1] * (table.weight is None):
        name = table.names[at]
        question = Message(
            "Does “{name}” say how much each row counts? It is taken for an amount.", name=name
        )
        change = partial(with_role, columns=[at], role="weight")
        weigh = Answer(Message("It is the weight"), change, option("--weight", name))
        found.append(Doubt("weight", question, (Answer(Message("It is an amount")), weigh)))
    return found


def _may_weigh_rows(column: Column) -> bool:
    """The weight of a car or a person is no such thing, and does not average 1."""
    words, numbers = {*words_of(column.name)}, column.numbers
    if column.role != "feature" or numbers is None or not words & _WEIGHTS:
        return False
    return bool((numbers >= 0).all() and (words & _OF_A_SAMPLE or abs(numbers.mean() - 1) < 0.05))


def _codes(table: Table, chosen: tuple[int, ...]) -> list[Doubt]:
    """A prediction needs no such question, since its distance is learned."""
    places = [at for at, one in enumerate(table.columns) if at not in chosen and _may_be_code(one)]
    names = [table.names[at] for at in places]
    question = Message(
        "Codes or amounts: {names}? They are taken for amounts.", names=listed(names)
    )
    titles = Message("They are amounts"), Message("They are codes")
    if len(names) == 1:
        question = Message(
            "Is “{name}” a code or an amount? It is taken for an amount.", name=names[0]
        )
        titles = Message("It is an amount"), Message("It is a code")
    change = partial(with_choice, columns=places, choice="categories")
    options = " ".join(option("--take", f"{name}=categories") for name in names)
    answers = Answer(titles[0]), Answer(titles[1], change, options)
    return [Doubt("codes", question, answers)] if names else []


def _may_be_code(column: Column) -> bool:
    is_hinted = column.role == "feature" and says(column.name, "code", "place", "group")
    if not is_hinted or mentions(column.name, "series") or profile(column).kind != "number":
        return False
    if (wholes := whole_numbers(column)) is None:
        return False
    return 2 < len(np.unique(wholes[:GLANCE])) <= min(FEW_LEVELS, len(wholes) / 5)


def _with_feature_setting(scene: Scene, index: int, name: str, value: object) -> Scene:
    return scene.with_pane(index, with_setting(scene.panes[index], f"features.{name}", value))


def with_far_rows_aside(scene: Scene, index: int, far: tuple[int, ...]) -> Scene:
    aside = tuple(sorted({*scene.panes[index].features.aside, *far}))
    return _with_feature_setting(scene, index, "aside", aside)


def _far_rows(far: tuple[int, ...], index: int) -> Doubt:
    question = Message("{n:,} far rows are clustered by themselves.", n=len(far))
    if len(far) == 1:
        question = Message("One far row takes a cluster for itself.")
    change = partial(with_far_rows_aside, index=index, far=far)
    aside = Answer(Message("Set aside"), change, "--set-aside")
    return Doubt(f"far: {len(far)}", question, (Answer(Message("Keep them")), aside))


def differ_only_by_level(space: Space, labels: Labels) -> bool:
    """Whether the groups are merely low, middle and high in a whole family of like columns.

    That is so where most of the variance between them lies along one of the two directions in
    which a row rises as a whole: by the same step in every column, or by the same factor.
    """
    recipe, rows = space.recipe, slice(None, None, 1 + len(labels) // LEVEL_ROWS)
    numbers = measurements(recipe.treatments, [each.take(rows) for each in space.given])
    family = np.array([*numbers], np.intp)[largest_family([*numbers.values()])]
    if recipe.shapes or len(family) < LEVEL_COLUMNS:
        return False
    X, groups = space.X[rows], labels[rows]
    members, middle = (X[groups == group] for group in np.unique(groups)), X.mean(axis=0)
    between = np.array([(each.mean(axis=0) - middle) * len(each) ** 0.5 for each in members])
    step = np.isin(recipe.sources, family).astype(float)
    factor = step * (middle + recipe.scaling.offset / recipe.scaling.unit)
    total = LEVEL_SHARE * np.square(between).sum()
    return any(np.square(between @ way).sum() > total * (way @ way) for way in (step, factor))


def _levels(index: int) -> Doubt:
    question = Message(
        "The clusters are merely low, middle and high in every column. Is that what you want?"
    )
    change = partial(_with_feature_setting, index=index, name="shapes", value=True)
    shapes = Answer(Message("Compare shapes"), change, "--shapes")
    return Doubt("shapes", question, (Answer(Message("Keep the levels")), shapes))

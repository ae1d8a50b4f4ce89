"""The summary of a k-means result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.kmeans import START_TITLES, KMeansResult, objective_name, start_shown
from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.analysis.views.imagery import Imagery, imagery_of
from nearfield.arrays import Labels, Rows
from nearfield.charts.groups import MOST_LYING, Series
from nearfield.charts.images import Portrait
from nearfield.charts.numbers import Notation
from nearfield.cluster.algorithms import ALGORITHMS
from nearfield.cluster.nearest import nearest_distances
from nearfield.data.kinds import profile
from nearfield.data.roles import earlier_results
from nearfield.data.row_images import Greys
from nearfield.messages import InputError, Message
from nearfield.pipeline.variable import Variable
from nearfield.scene.dataset import Dataset
from nearfield.scene.preparing import variable_of
from nearfield.scene.settings import Pane
from nearfield.summary import traits
from nearfield.summary.content import Card, Cell, Fact, Grid, Section, Summary
from nearfield.summary.contrasts import FEW_VALUES, Contrast, contrasts, fitted_variables
from nearfield.summary.differences import concentration, differences, row_cells, segment_table
from nearfield.summary.method import distance_name, method, yes_or_no
from nearfield.summary.reliability import known_classes, reliability

MOST_GROUPS = 256
MOST_FACTS, TYPICAL_ROWS = 4, 20
LEAST_STRENGTH = 0.01
MANY_FEATURES = 50  # as embeddings have; no one of them then says as much as a row's text
LISTED_ROWS = 12  # typical ones, of all groups together, unless each needs more for one


@dataclass(frozen=True, eq=False)
class _Findings:
    """All that takes time and does not depend on the clusters' names."""

    contrasts: list[Contrast]
    fitted: list[int]  # the columns that the model saw, from the most telling
    cards: list[Card]
    words: dict[str, list[list[Fact]]]  # by column
    is_about_text: bool  # then its words say more than any column


def summarise_clusters(result: KMeansResult, pane: Pane, memo: Memo) -> Iterator[Summary]:
    """Describe the groups first. Whether to trust them takes longer, and follows."""
    check_group_count(k := pane.kmeans.k)
    space, found = result.space, memo.call(_find, result)
    if (imagery := imagery_of(space, pane.view, memo)) and result.model:
        centres = imagery.of_places(result.model.cluster_centers_)
        found = replace(found, cards=[_portrayed(it, centres, imagery) for it in found.cards])
    table, given = space.dataset.table, dict(enumerate(pane.cluster_names))
    cards = [
        replace(card, name=name, is_suggested=False) if (name := given.get(at)) else card
        for at, card in enumerate(found.cards)
    ]
    is_short = k <= MOST_LYING  # else the charts' lanes stand upright, with room for a number
    series = [Series(it.name if is_short else str(it.number), it.name, it.number) for it in cards]
    sizes, findings = np.array([card.size for card in cards]), list[Message]()
    if pane.kmeans.until_survivors:
        cards = [card for card in cards if card.size]
    title = Message("{rows:,} rows in {k} groups", rows=len(space.ids), k=len(cards))
    before = [_words(name, words, series) for name, words in found.words.items() if any(words)]
    if k == 1:
        title = Message("{rows:,} rows in one group", rows=len(space.ids))
    elif not imagery:
        described = _described(found, series, sizes, table.weight)
        before = before + described if found.is_about_text else described + before
        findings = concentration(found.contrasts, series, sizes)
    after = known_classes(result, series) + ([] if imagery else [_typical(result, found, series)])
    weight = None if table.weight is None else table.names[table.weight]
    settings = [*kmeans_settings(result)]
    lead = Message.joined([*findings, Message("Testing the groups…")])
    yield Summary(title, lead, cards, [*before, *after, method(result, settings)], weight=weight)
    verdict, tests, measures = reliability(result, series, memo)
    sections = [*before, *tests, *after, method(result, [*settings, *measures])]
    yield Summary(title, Message.joined([*findings, verdict]), cards, sections, weight=weight)


def _portrayed(card: Card, centres: Greys, imagery: Imagery) -> Card:
    """Give a card its images. A name made of pixels' names would say nothing."""
    typical = imagery.images.greys(imagery.images.pixels(card.typical_ids))
    greys = np.vstack([centres[[card.number]], typical])
    title = Message("The centre and typical rows")
    portrait = Portrait(title, greys, card.number)
    name = Message("Group {number}", number=card.number) if card.size else card.name
    return replace(card, name=name, facts=(), portrait=portrait)


def _described(
    found: _Findings, series: Sequence[Series], sizes: Rows, weight: int | None
) -> list[Section]:
    """The columns that only describe have their own charts, since the fitted tell more."""
    fitted = [each for each in found.contrasts if each.column in found.fitted]
    others = [each for each in found.contrasts if each.column not in found.fitted]
    others.sort(key=lambda each: each.is_rating)  # or a survey's would crowd out who answered it
    sections = [segment_table(fitted, others, series, sizes)]
    if fitted or not found.is_about_text:
        sections.append(differences(Message("How the groups differ"), fitted, series))
    if others:
        note = Message("These columns played no part in making the groups.")
        if weighing := next((each.name for each in others if each.column == weight), None):
            note = Message(
                "“{name}” weighs the rows. No other column here played a part.", name=weighing
            )
        if others[-1].is_rating and not others[0].is_rating:
            note = Message.joined([note, Message("Ratings are last.")])
        sections.append(differences(Message("What else they differ in"), others, series, note))
    return sections


def check_group_count(k: int) -> None:
    if k > MOST_GROUPS:
        raise InputError("A summary describes up to {n} groups. Lower k.", n=MOST_GROUPS)


def _find(result: KMeansResult) -> _Findings:
    assert result.model is not None
    space, labels, k = result.space, result.model.labels_, result.pane.kmeans.k
    columns, used = space.dataset.table.columns, fitted_variables(space)
    unfit = {*used, *earlier_results(space.dataset.table.names)}
    others = [at for at, one in enumerate(columns) if not (at in unfit or one.declared.hidden)]
    texts = {at: columns[at] for at in (*used, *others) if profile(columns[at]).kind == "text"}
    left_out = {
        at: _variable(space.dataset, at).take(space.ids)
        for at in others
        if columns[at].role != "id" and profile(columns[at]).kind not in ("text", "id", "constant")
    }
    found = contrasts(used | left_out, labels, k, left_out)
    fitted = [each for each in found if each.column in used]
    words = {it.name: traits.distinctive_words(it, space.ids, labels, k) for it in texts.values()}
    names = traits.suggested_names(strongest := traits.telling(fitted, k))
    topics: list[list[Fact]] = [[]] * k
    if is_about_text := bool(texts) and (next(iter(texts)) in used or len(fitted) >= MANY_FEATURES):
        topics = [*map(traits.leading_words, next(iter(words.values())))]
        names = traits.names_from_words(topics, names)
    # Where all the columns that say anything fit on a card, every card lists them alike.
    saying = [each for each in fitted if each.strength >= LEAST_STRENGTH] or fitted
    few = sorted(saying, key=lambda each: each.column) if len(saying) <= MOST_FACTS else []
    cards, totals = [], space.totals(labels, k)
    for number, (name, members) in enumerate(zip(names, _members(result, labels), strict=True)):
        shown = [traits.trait_in(each, number) for each in few] or strongest[number]
        facts = (topics[number] or [each.fact for each in shown]) if len(members) else []
        size, typical = len(members), members[:TYPICAL_ROWS].copy()
        name = name if size else Message("Empty ({number})", number=number)
        cards.append(Card(number, name, True, size, totals[number] / totals.sum(), facts, typical))
    return _Findings(found, [each.column for each in fitted], cards, words, is_about_text)


def _variable(dataset: Dataset, column: int) -> Variable:
    """The label is taken as it has been edited, and as categories unless it is a measurement."""
    source = dataset.table.columns[column]
    if source.role != "label" or (source.numbers is not None and len(dataset.classes) > FEW_VALUES):
        return variable_of(dataset, column)
    return Variable(
        source.name, np.where(dataset.codes < 0, np.nan, dataset.codes), dataset.classes
    )


def _members(result: KMeansResult, labels: Labels) -> list[Rows]:
    """Return the ids of each cluster's rows, from the nearest to its centre."""
    assert result.model is not None
    space, centres = result.space, result.model.cluster_centers_
    order = np.lexsort((nearest_distances(space.X, centres, labels, result.metric), labels))
    return np.split(space.ids[order], np.cumsum(np.bincount(labels, minlength=len(centres)))[:-1])


def _words(column: str, words: Sequence[Sequence[Fact]], series: Sequence[Series]) -> Section:
    lists = (", ".join(str(word.name) for word in own) for own in words)
    rows = [[each.name, own or "–"] for each, own in zip(series, lists, strict=True)]
    return Section(
        Message("Distinctive words in “{name}”", name=column),
        Message("Each group uses these clearly more often than the others do."),
        grid=Grid([Message("Group"), Message("Words")], rows, [each.ink for each in series]),
    )


def _typical(result: KMeansResult, found: _Findings, series: Sequence[Series]) -> Section:
    space, each = result.space, max(1, min(LISTED_ROWS // len(series), 3))
    table = space.dataset.table
    chosen = [
        (card, row) for card in found.cards for row in _unlike(space, card.typical_ids)[:each]
    ]
    ids = [row for _, row in chosen]
    texts = [table.names.index(name) for name in found.words][:1]
    headings, cells = row_cells(space.dataset, np.array(ids), [*texts, *found.fitted])
    rows = [[series[card.number].name, *row] for (card, _), row in zip(chosen, cells, strict=True)]
    grid = Grid([Message("Group"), *headings], rows, [card.number for card, _ in chosen], ids)
    return Section(
        Message("Typical rows"), Message("The nearest to each centre."), grid=grid, quotes_rows=True
    )


def _unlike(space: Space, ids: Rows) -> list[int]:
    """Leave out each row that repeats an earlier one in all that was fitted."""
    firsts = np.unique(space.X[np.searchsorted(space.ids, ids)], axis=0, return_index=True)[1]
    return [*map(int, ids[np.sort(firsts)])]


def kmeans_settings(result: KMeansResult) -> Iterator[tuple[Message, Cell]]:
    assert result.model is not None
    settings, objective = result.pane.kmeans, Notation(digits=6)(result.model.inertia_)
    yield Message("Clusters, k"), str(settings.k)
    yield Message("Algorithm"), ALGORITHMS[settings.algorithm].title
    yield Message("Start"), START_TITLES[start_shown(result.pane)]
    yield Message("Distance"), distance_name(settings.metric, settings.p)
    yield Message("Refinement"), yes_or_no(settings.is_refined)
    yield Message("Seed"), str(settings.seed)
    yield Message("Restarts"), str(settings.restarts)
    yield Message("Round limit"), str(settings.max_rounds)
    if result.restarts:
        yield Message("Run"), str(result.run + 1)
    if settings.least_gain > 0:
        yield Message("Least gain"), f"{settings.least_gain:g}"
    if settings.algorithm == "minibatch":
        yield Message("Batch size"), str(settings.batch_size)
    yield objective_name(settings.algorithm, result.metric), objective

"""Which row to ask about: the most useful, or one at random for a fair score."""

import math
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Mask, Rows
from nearfield.labelling.spreading import Spread, along

# Typical rows come first, until there are this many labels and two more for each class. So they go
# on for as long as new classes keep turning up.
FIRST_TYPICAL = 20
FEWEST_CENTRES = 64
DOUBT_STEPS = 3  # how far around a row its doubt is gathered
FOLLOWING_STEPS = 16  # a row outweighs all the other labels only nearby
LEAST_DOUBT = 1e-3  # so that where all is certain, the row farthest from any label is next
RIVAL_SHARE = 0.15  # of a row's scores, from which a class is worth naming


@dataclass(frozen=True)
class Question:
    row: int
    is_typical: bool = False
    followers: int = 0  # about how many other rows its answer decides
    rivals: tuple[int, ...] = ()  # the one or two classes that reach it most, strongest first


def most_useful(spread: Spread, passed: Mask) -> Question | None:
    """Return the unlabelled row whose answer settles most, of those not `passed` over."""
    graph, is_done = spread.graph, spread.is_given | passed
    if is_done.all():
        return None
    if typical := _next_typical(spread, is_done):
        return typical
    best, second, total = np.zeros((3, len(graph.anchors)))
    for scores in spread.scores:
        second = np.maximum(second, np.minimum(best, scores))
        best, total = np.maximum(best, scores), total + scores
    is_open = np.bincount(graph.home[is_done], minlength=len(total)) == 0
    margin = np.divide(best - second, total, out=np.zeros_like(total), where=total > 0)
    doubt = (1 - margin + LEAST_DOUBT) * is_open
    around = doubt * graph.mass
    for _ in range(DOUBT_STEPS):
        around = along(graph.links, around)
    usual = np.median(total) or 1.0
    anchor = int((doubt * around * usual / (usual + total)).argmax())  # far from labels is better
    row = int(graph.anchors[anchor] if is_open[anchor] else is_done.argmin())
    own = graph.scores(np.array([row]), min(spread.steps, FOLLOWING_STEPS))
    followers = graph.mass[own > best].sum()
    reach = np.array([scores[graph.home[row]] for scores in spread.scores])
    rivals = [at for at in np.argsort(-reach)[:2] if reach[at] > RIVAL_SHARE * reach.sum()]
    return Question(row, False, max(int(followers) - 1, 0), tuple(spread.classes[rivals].tolist()))


def _next_typical(spread: Spread, is_done: Mask) -> Question | None:
    """Return the row nearest to the centre of the next cluster that holds no label."""
    graph, wanted = spread.graph, FIRST_TYPICAL + 2 * len(spread.classes)
    if spread.is_given.sum() >= wanted and len(spread.classes) > 1:
        return None
    rows, clusters = graph.typical(max(FEWEST_CENTRES, 1 << (wanted - 1).bit_length()))
    is_open = ~is_done[rows]
    is_open[clusters[spread.is_given]] = False
    if not is_open.any():
        return None
    cluster = is_open.argmax()
    return Question(int(rows[cluster]), True, int(np.sum(clusters == cluster)) - 1)


def at_random(spread: Spread, passed: Mask, draw: int) -> Question | None:
    """Return any unlabelled row, each as likely. `draw` counts those that were drawn before."""
    rows = np.flatnonzero(~(spread.is_given | passed))
    random = np.random.default_rng([spread.graph.seed, draw])
    return Question(int(random.choice(rows))) if len(rows) else None


@dataclass(frozen=True)
class Estimate:
    """How many of the predicted labels are right, judged from rows that were drawn at random.

    Attributes
    ----------
    right, checked : int
        How many of those rows were predicted rightly, and how many there are.
    """

    right: int
    checked: int

    @property
    def value(self) -> float:
        """The share that is right."""
        return self.right / self.checked

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. The normal interval would have no width at 0% and 100%."""
        share, prior = self.value, 1.96**2 / self.checked
        middle, reach = share + prior / 2, math.sqrt(prior * share * (1 - share) + prior**2 / 4)
        return max((middle - reach) / (1 + prior), 0), min((middle + reach) / (1 + prior), 1)

    @property
    def margin(self) -> float:
        """How far the interval reaches from the value, rounded up to a tenth of a point."""
        return math.ceil(1000 * max(abs(end - self.value) for end in self.interval)) / 1000


def estimate(spread: Spread, checked: Rows) -> Estimate | None:
    """Predict the checked rows without their answers. One that was skipped counts as wrong."""
    if not len(checked):
        return None
    answers, predicted = spread.given[checked], spread.without(checked).labels[checked]
    return Estimate(int(np.sum((answers == predicted) & (answers >= 0))), len(checked))

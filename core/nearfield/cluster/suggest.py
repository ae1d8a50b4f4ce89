"""Choosing k: sweep it, look for separate clusters, and failing that for stable segments."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import as_matrix
from nearfield.cluster.evidence import SEAMLESS, TrialRows
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.stability import STABLE
from nearfield.cluster.trials import FittedK, SweepData
from nearfield.messages import InputError, Message
from nearfield.metrics import Metric
from nearfield.parallel import checkpoint

# The shares of the best silhouette that keep a larger and a smaller k in the running.
NEAR_BEST, NEARER_BEST = 0.9, 0.95
LARGEST_SEGMENT = 0.9  # of the rows
NOTABLE_RISE, STRONG_RISE = 1.15, 1.5  # factors by which a silhouette rises from its lowest
# It rises in noise too, but the gap does not. That must gain this much, and this share of the fall
# in the logarithm of the scatter.
LEAST_GAP_GAIN, GAP_SHARE = 0.025, 0.12
SMALL_GROUP = 15  # rows: groups that average fewer are tight by chance
STILL_RISING = 1.03  # the factor from one sixth of the ks to the last

RESAMPLED_KS = 9  # the smallest above 1: few people can use more than ten segments
MOST_LOPSIDED = 0.99  # of the rows in one cluster: the rest are then only outliers
# Far rows can spoil one k after another. The search ends once it has cost this many operations
# for each round, and has fitted this many ks.
REFINING_WORK, FEWEST_REFINED = 3e8, 6

_QUICK_SHARE = 0.9  # of a sweep's time, for showing progress


@dataclass(frozen=True)
class Suggestion:
    """A sweep's scores, one for each of `ks`, and once it is `done`, its recommendation.

    A score is NaN where it is undefined, as at k = 1, or was not measured.
    """

    rows: int  # how many were used
    sampled: bool
    reason: Message
    k: int | None = None  # the number of clear clusters, where there are any
    done: bool = False
    ks: tuple[int, ...] = ()
    objective: tuple[float, ...] = ()
    silhouette: tuple[float, ...] = ()
    calinski_harabasz: tuple[float, ...] = ()
    gap: tuple[float, ...] = ()
    stability: tuple[float, ...] = ()  # the mean Jaccard overlap of the least steady group
    stable_ks: tuple[int, ...] = ()  # those that give stable segments of a usable size
    advised: int | None = None  # once done: `k`, or the best k for segments or small groups, or 1


def suggest_k(
    X: ArrayLike,
    ks: Iterable[int],
    random_state: int | None = None,
    *,
    metric: str = "euclidean",
    p: float = 2,
) -> Suggestion:
    """Recommend a number of clusters.

    Parameters
    ----------
    X : array of shape (n_samples, n_features)
        The rows, already scaled.
    ks : iterable of int
        The numbers of clusters to try.
    random_state : int, optional
        A seed, which is also that of the fits that are scored.
    metric : str, default="euclidean"
        As in `KMeans`.
    p : float, default=2
        The power of the Minkowski metric.

    Returns
    -------
    Suggestion
        Its `advised` is the k to use. Its `k` is the same, or None with no clear clusters.
    """
    return deque(sweep(X, ks, random_state, metric=metric, p=p), maxlen=1).pop()


def sweep(
    X: ArrayLike,
    ks: Iterable[int],
    random_state: int | None = None,
    *,
    metric: str = "euclidean",
    p: float = 2,
) -> Iterator[Suggestion]:
    """Yield the scores so far after each k, in rising order, and at last the recommendation.

    A k above the number of distinct rows is passed over.
    """
    whole, wanted = as_matrix(X), _checked(ks)
    algorithm = "medoids" if Metric.named(metric, p).p < 0 else "auto"
    model = KMeans(1, algorithm=algorithm, metric=metric, p=p, random_state=random_state)
    model.fit(np.ones_like(whole[:1]))  # refuses bad settings, so a later refusal is of k
    drawn = np.random.default_rng(random_state).integers(2**31)
    model.random_state = seed = int(random_state if isinstance(random_state, Integral) else drawn)
    data = SweepData(whole, model, TrialRows.of(whole, model, wanted[-1], seed), seed)
    rows = len(data.sample.X)
    found = Suggestion(rows, rows < len(whole), Message("Trying each k…"))
    resampled = [k for k in wanted if k > 1][:RESAMPLED_KS]
    trials: list[FittedK] = []
    for k in wanted:
        checkpoint(_QUICK_SHARE * len(trials) / len(wanted))
        if k > data.distinct_rows:
            break
        try:
            trials.append(data.trial(k, trials[-1] if trials else None, is_tested=k in resampled))
        except InputError:
            break  # the metric tells fewer rows apart, for this k and every larger one
        yield _with_scores(found, trials)
    clusters = _clear_clusters(trials, data)
    best, rise = clusters or _segments(trials, data), late_rise(trials)
    if rise and rise.outweighs(best, is_clear=clusters is not None):
        clusters, best, reasons = None, rise.peak, [_reason_for_rise(rise)]
    elif clusters:
        reasons = _reasons_for_clusters(clusters, trials)
    else:
        reasons = _reasons_for_segments(best, trials) if best else [_reason_for_none(trials)]
    if rise and rise.is_at_limit:
        limit = Message("The scores still rise at the largest k tried, so try larger ones too.")
        reasons.append(limit)
    elif clusters and clusters.k == wanted[-1]:
        reasons.append(Message("It is the largest k tried, so there may be more."))
    yield replace(
        _with_scores(found, trials),
        reason=Message.joined(reasons),
        k=clusters.k if clusters else None,
        advised=best.k if best else 1,
        stable_ks=tuple(trial.k for trial in stable_segments(trials)),
        done=True,
    )


def _checked(ks: Iterable[int]) -> list[int]:
    given = list(ks) if isinstance(ks, Iterable) else []
    if not given or not all(isinstance(k, Integral) and k >= 1 for k in given):
        raise InputError("ks must list whole numbers of 1 or more, such as range(2, 11).")
    return sorted({int(k) for k in given})


def _with_scores(found: Suggestion, trials: list[FittedK]) -> Suggestion:
    return replace(
        found,
        ks=tuple(trial.k for trial in trials),
        objective=tuple(trial.objective for trial in trials),
        silhouette=tuple(trial.silhouette for trial in trials),
        calinski_harabasz=tuple(trial.calinski_harabasz for trial in trials),
        gap=tuple(trial.gap for trial in trials),
        stability=tuple(trial.stability for trial in trials),
    )


def _clear_clusters(trials: list[FittedK], data: SweepData) -> FittedK | None:
    """Where the best k leaves nearly all rows in one group, look for separate groups within it."""
    best = _climb(trials, data, MOST_LOPSIDED)
    if best and best.largest_share > LARGEST_SEGMENT:
        finer = _climb(trials, data, LARGEST_SEGMENT)
        if finer and finer.separation == "separate":
            return finer
    return best if best and best.separation in ("separate", "touching") else None


def _climb(trials: list[FittedK], data: SweepData, largest_share: float) -> FittedK | None:
    """Climb until the best trial and those beside it are refined: refining all is far slower."""
    while best := best_separated([it for it in trials if it.largest_share <= largest_share]):
        if not data.has_far_rows and data.border_density(best) >= SEAMLESS:
            return None
        at = trials.index(best)
        due = [i for i in (at, at - 1, at + 1) if 0 <= i < len(trials) and not trials[i].refined]
        if not due or _is_spent(trials, data):
            break
        trials[due[0]] = data.refined(trials[due[0]])
    if best is None or not best.refined:
        return None
    trials[at] = data.judged(best)
    return trials[at]


def _segments(trials: list[FittedK], data: SweepData) -> FittedK | None:
    """Refine and test the favourite until one is still the favourite after that."""
    while (best := best_segments(trials)) and not best.trust:
        trials[trials.index(best)] = data.judged(best) if best.refined else data.refined(best)
    return best


def _is_spent(trials: list[FittedK], data: SweepData) -> bool:
    works = [data.work(trial.k) for trial in trials if trial.whole_labels is not None]
    return len(works) >= FEWEST_REFINED and sum(works) > REFINING_WORK


# Which trial to recommend, and why, in words that agree with its scores.


def best_separated(trials: Sequence[FittedK]) -> FittedK | None:
    """Of the trials with nearly the best silhouette, take the highest Calinski-Harabasz score.

    The first alone merges small clusters that lie far from large ones, and follows chance along a
    plateau. The second alone never stops splitting a single column, and with many columns favours
    any smaller k, so a smaller k must be a peak of its own.
    """
    sound = [trial for trial in trials if trial.has_groups]
    if (top := max(sound, key=lambda trial: trial.silhouette, default=None)) is None:
        return None
    larger = [it for it in sound if it.k > top.k and it.silhouette >= NEAR_BEST * top.silhouette]
    smaller = [
        it
        for it, after in pairwise(sound)
        if it.k < top.k and it.silhouette >= max(after.silhouette, NEARER_BEST * top.silhouette)
    ]
    return max([*smaller, top, *larger], key=lambda trial: trial.calinski_harabasz)


def stable_segments(trials: Sequence[FittedK]) -> list[FittedK]:
    return [trial for trial in _usable(trials) if trial.stability >= STABLE]


def best_segments(trials: Sequence[FittedK]) -> FittedK | None:
    """Take the best silhouette among stable ks, or else the steadiest k.

    Almost any data are best cut in two, which tells little, so more segments are preferred.
    """
    if stable := stable_segments(trials):
        return max(stable, key=lambda trial: (len(trial.group_sizes) > 2, trial.silhouette))
    return max(_usable(trials), key=lambda trial: trial.stability, default=None)


def _usable(trials: Sequence[FittedK]) -> list[FittedK]:
    tested = (trial for trial in trials if trial.has_groups and trial.stability >= 0)
    return [trial for trial in tested if trial.largest_share <= LARGEST_SEGMENT]


@dataclass(frozen=True)
class LateRise:
    """Many small groups show only once k nears their number, after the silhouette has sagged."""

    low: FittedK
    peak: FittedK
    is_at_limit: bool

    def outweighs(self, best: FittedK | None, *, is_clear: bool) -> bool:
        """Whether the peak is better advice than `best`, which has clear clusters or segments."""
        if best is None or (is_clear and best.k > 2):
            return False
        tells_little = not is_clear and (best.k == 2 or best.stability < STABLE)
        return tells_little or self.peak.silhouette >= STRONG_RISE * self.low.silhouette


def late_rise(trials: Sequence[FittedK]) -> LateRise | None:
    """Return how the scores rise beyond the ks that are considered for segments, if they do."""
    sound = [it for it in trials if it.has_groups and it.largest_share <= LARGEST_SEGMENT]
    if len(sound) <= RESAMPLED_KS:
        return None
    low = min(sound[:-1], key=lambda trial: trial.silhouette)
    peak = best_separated([it for it in sound[RESAMPLED_KS:] if it.k > low.k])
    if peak is None or peak.silhouette < NOTABLE_RISE * abs(low.silhouette):
        return None
    sixth, scores = len(sound) // 6, [trial.silhouette for trial in sound]
    if is_at_limit := sum(scores[-sixth:]) >= STILL_RISING * sum(scores[-2 * sixth : -sixth]):
        peak = max(sound[-sixth:], key=lambda trial: trial.silhouette)
    needed = max(LEAST_GAP_GAIN, GAP_SHARE * math.log(low.left / peak.left))
    is_real = peak.gap - low.gap >= needed and peak.sizes.mean() >= SMALL_GROUP
    return LateRise(low, peak, is_at_limit) if is_real else None


def _reason_for_rise(rise: LateRise) -> Message:
    return Message(
        "The rows seem to form many small groups: the silhouette rises from {least:.3f} at "
        "k = {low} to {most:.3f} at k = {k}.",
        least=rise.low.silhouette,
        low=rise.low.k,
        most=rise.peak.silhouette,
        k=rise.peak.k,
    )


def _reasons_for_clusters(best: FittedK, trials: Sequence[FittedK]) -> list[Message]:
    assert best.trust is not None
    top = max([best, *trials], key=lambda trial: trial.silhouette)  # NaN is never the larger
    scores = {"k": best.k, "score": best.silhouette}
    if top is best:
        opening = Message(
            "k = {k} separates the rows best: it has the highest silhouette, {score:.2f}.", **scores
        )
    else:
        opening = Message(
            "k = {k} has a silhouette of {score:.3f}. k = {top} reaches {higher:.3f}, but {flaw}",
            **scores,
            top=top.k,
            higher=top.silhouette,
            flaw=_flaw(top, best),
        )
    reasons = [opening, *_far_rows(best), best.trust.verdict]
    ks = ", ".join(str(trial.k) for trial in stable_segments(trials) if trial.k > best.k)
    if best.k <= 2 and ks:  # two clusters, however real, are often too few to work with
        reasons += [Message("If two are too few, finer segments are stable at k = {ks}.", ks=ks)]
    return reasons


def _flaw(rival: FittedK, best: FittedK) -> Message:
    if rival.largest_share > LARGEST_SEGMENT:
        return Message("it leaves nearly all the rows in one group.")
    if not rival.has_groups:
        return Message("its groups hold only a row or two.")
    if rival.k > best.k:
        return Message("that is too small a gain for the extra groups.")
    return Message("its groups are looser.")


def _reasons_for_segments(best: FittedK, trials: Sequence[FittedK]) -> list[Message]:
    stable = stable_segments(trials)
    if not stable:
        opening = Message(
            "No clear clusters, and no k tested gives segments that all come back when the rows "
            "are resampled. k = {k} is the steadiest usable choice. Take it as a rough guide.",
            k=best.k,
        )
    else:
        opening = Message(
            "No clear clusters, but the rows can still be cut into segments. They are stable at "
            "k = {ks}.",
            ks=", ".join(str(trial.k) for trial in stable),
        )
    if len(stable) <= 1:
        return [opening, *_far_rows(best)]
    if best.silhouette >= max(trial.silhouette for trial in stable):
        choice = Message("Of these, k = {k} has the highest silhouette.", k=best.k)
    else:
        choice = Message(
            "Two segments tell little, and of the rest k = {k} has the highest silhouette.",
            k=best.k,
        )
    return [opening, choice, *_far_rows(best)]


def _reason_for_none(trials: Sequence[FittedK]) -> Message:
    if any(trial.k > 1 and trial.largest_share > LARGEST_SEGMENT for trial in trials):
        return Message(
            "No clear clusters. A few far rows take the centres, and leave the rest as one group. "
            "Remove those rows, or put their columns on a log scale."
        )
    return Message(
        "No clear clusters. No k in this range gives groups of several rows, so treat them as one."
    )


def _far_rows(trial: FittedK) -> list[Message]:
    groups, rows = trial.group_sizes, trial.sizes.sum()
    if len(groups) == trial.k:
        return []
    share = float(f"{100 * (1 - groups.sum() / rows):.1g}")
    return [
        Message(
            "That makes {groups} large groups, and sets {share:g}% of the rows apart as outlying.",
            groups=len(groups),
            share=share,
        )
    ]

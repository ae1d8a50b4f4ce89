"""Whether to trust a clustering: do its clusters come back, and are they separate?"""

from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Labels, Mask
from nearfield.cluster.evidence import Separation, TrialRows, separation
from nearfield.cluster.kmeans import KMeans
from nearfield.messages import InputError, Message
from nearfield.parallel import map_chunks

STABLE = 0.75  # the usual bar for a mean Jaccard overlap
RESAMPLES, FEWEST_RESAMPLES = 20, 4
RESAMPLED_CLUSTERS = 1000  # resamples times k, which bounds the work at a large k
LARGEST_JUDGED_K = 250
FRESH_STARTS = 2

SEPARATIONS: dict[Separation, Message] = {
    "separate": Message("The groups are separate, with few rows between them."),
    "touching": Message(
        "The groups are only partly separate, so rows near a border could go either way."
    ),
    "slices": Message(
        "The groups run into each other, so they are segments rather than natural clusters."
    ),
}


@dataclass(frozen=True, eq=False)
class Trust:
    """How well each cluster comes back, and how far the clusters stand apart."""

    overlaps: Floats  # each cluster's mean Jaccard overlap; NaN where it could not be tested
    separation: Separation | None  # None for a single cluster, or too many to judge
    rows: int  # how many were used
    names: tuple[str | Message, ...] = ()  # for the verdict, which else gives a cluster's number

    @property
    def stable(self) -> Mask:
        return self.overlaps >= STABLE

    @property
    def verdict(self) -> Message:
        if self.separation is not None:
            return Message.joined([SEPARATIONS[self.separation], self._coming_back])
        if len(self.overlaps) > LARGEST_JUDGED_K:
            return Message("More than {n} groups are not tested.", n=LARGEST_JUDGED_K)
        return Message("With nearly every row in one group, there is nothing to compare.")

    @property
    def _coming_back(self) -> Message:
        k, stable = len(self.overlaps), int(self.stable.sum())
        if rare := int(np.isnan(self.overlaps).sum()):
            return Message(
                "Groups that come back when the rows are resampled: {n} of {k}. "
                "Too small to test: {rare}.",
                n=stable,
                k=k,
                rare=rare,
            )
        if stable == k:
            return Message("They all come back when the rows are resampled.")
        if stable == 0:
            return Message("None of them comes back reliably when the rows are resampled.")
        if k - stable == 1 and self.names:
            return Message(
                "They all come back when the rows are resampled, except “{name}”.",
                name=self.names[self.stable.argmin()],
            )
        if k - stable == 1:
            return Message(
                "They all come back when the rows are resampled, except group {number}.",
                number=int(self.stable.argmin()),
            )
        return Message(
            "When the rows are resampled, {n} of the {k} groups can be relied on to come back.",
            k=k,
            n=stable,
        )


def trust(X: Floats, model: KMeans, labels: Labels, seed: int = 0) -> Trust:
    """Judge the `labels` that `model` gave to `X`, on a sample where the table is large."""
    k = model.n_clusters
    if k > LARGEST_JUDGED_K:
        return Trust(np.full(k, np.nan), None, 0)
    sample = TrialRows.of(X, model, k, seed)
    labels = labels[sample.chosen]
    return judge(sample, labels, overlaps(sample, labels, k, seed), seed)


def judge(sample: TrialRows, labels: Labels, means: Floats, seed: int) -> Trust:
    """Add the separation of a sample's clusters to the `means` of their overlaps."""
    found = separation(sample.X, labels, sample.metric, seed) if np.ptp(labels) else None
    # With many columns or few rows to a group, k-means finds empty borders by chance.
    if found == "separate" and np.count_nonzero(means < STABLE) > len(means) / 2:
        found = "touching"
    return Trust(means, found, len(labels))


def overlaps(sample: TrialRows, labels: Labels, k: int, seed: int) -> Floats:
    """Return each cluster's mean Jaccard overlap with its best match in a bootstrap's fit.

    The method is Hennig's (2007). A cluster that no resample holds gets NaN, as does a lone one.
    How the clusters are numbered changes nothing.
    """
    if not np.ptp(labels):
        return np.full(k, np.nan)

    def some(a: int, b: int) -> list[Floats]:
        return [_resampled(sample, labels, k, seed, number) for number in range(a, b)]

    count = min(RESAMPLES, max(FEWEST_RESAMPLES, RESAMPLED_CLUSTERS // k))
    found = np.concatenate(map_chunks(some, count, 2 * k * sample.X.size))
    with np.errstate(invalid="ignore"):
        means: Floats = np.nansum(found, axis=0) / np.isfinite(found).sum(axis=0)
    return means


def _resampled(sample: TrialRows, labels: Labels, k: int, seed: int, number: int) -> Floats:
    """Cluster one bootstrap sample into as many clusters as it has rows of.

    One start takes a random row of each cluster. Without it, a plain run's bad luck at a large k
    would be blamed on the clusters; starting from their centres would make even noise come back.
    """
    drawn, rng = sample.resample(seed, number), np.random.default_rng([seed, number, k])
    labels, last = labels[drawn.chosen], np.full(k, -1)
    np.maximum.at(last, labels, np.arange(len(labels)))
    start = drawn.X[np.sort(last[last >= 0])]
    try:
        again = drawn.fit(len(start), [start, *[rng] * FRESH_STARTS]).labels
    except InputError:  # rows of different clusters that the metric cannot tell apart
        return np.full(k, np.nan)
    shared = np.bincount(labels * k + again, minlength=k * k).reshape(k, k)
    sizes = shared.sum(axis=1, keepdims=True)
    best = (shared / np.maximum(sizes + shared.sum(axis=0) - shared, 1)).max(axis=1)
    return np.where(last >= 0, best, np.nan)

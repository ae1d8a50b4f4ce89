"""The library's workloads. In each, `n` scales a count of rows down for a toy run."""

from functools import partial

from tests.benchmarks import clustering, maps, neighbours, photographs, reading, workload
from tests.benchmarks.data import duplicated, embeddings, gaussians, normal, skewed
from tests.benchmarks.workload import Workload

TITLE, COLUMNS = "Computation", workload.COLUMNS
MILLION, PIXELS = 1_000_000, 1000 * 800


def _embeddings(rows, columns, k):
    k = min(k, rows // 20)  # a toy run has few rows
    return embeddings(rows, columns, k), k


ROWS = {
    "kmeans-2-16": Workload(
        "k-means, 1,000,000 × 2, k = 16",
        lambda n: clustering.rounds(gaussians(n(MILLION), 2, 16, 10), 16),
        reach=8,
        aim=20,
    ),
    "kmeans-2-100": Workload(
        "k-means, 1,000,000 × 2, k = 100",
        lambda n: clustering.rounds(gaussians(n(MILLION), 2, 100, 10), 100),
        reach=15,
        aim=40,
    ),
    "kmeans-16-50": Workload(
        "k-means, 200,000 × 16, k = 50",
        lambda n: clustering.rounds(gaussians(n(200_000), 16, 50, 2), 50),
        reach=2.5,
        aim=5,
    ),
    "kmeans-100-64": Workload(
        "k-means, 100,000 × 100, k = 64",
        lambda n: clustering.rounds(gaussians(n(100_000), 100, 64, 0.7), 64),
        reach=3,
        aim=6,
    ),
    **{
        f"kmeans-normal-{columns}": Workload(
            f"k-means, {rows:,} × {columns} without groups, k = {k}, 20 rounds",
            lambda n, rows=rows, columns=columns, k=k: clustering.rounds(
                normal(n(rows), columns), k, 20
            ),
            reach=2,
            aim=4,
        )
        for rows, columns, k in ((300_000, 30, 8), (50_000, 200, 10))
    },
    "embeddings-384": Workload(
        "k-means, embeddings, 100,000 × 384, k = 256",
        lambda n: clustering.wide_rounds(*_embeddings(n(100_000), 384, 256)),
        reach=2.5,
        aim=5,
    ),
    "embeddings-768": Workload(
        "k-means, embeddings, 100,000 × 768, k = 1,000",
        lambda n: clustering.wide_rounds(*_embeddings(n(100_000), 768, 1000)),
        reach=1.2,
        aim=3,
    ),
    "embeddings-default": Workload(
        "Default fit, embeddings, 100,000 × 384, k = 256",
        lambda n: clustering.default_fit(*_embeddings(n(100_000), 384, 256)),
        reach=8,
        aim=15,
    ),
    "large-k": Workload(
        "Default fit, 8,000 × 2, k = 2,000",
        lambda n: clustering.default_fit(normal(n(8000), 2), n(8000) // 4),
        reach=0.5,
        aim=2,
    ),
    **{
        f"medoids-{k}": Workload(
            f"Medoids, optdigits.tra, k = {k}", partial(clustering.medoids, k=k), reach=1, aim=3
        )
        for k in (10, 100)
    },
    **{
        f"minkowski-{p}": Workload(
            f"k-means, Minkowski, p = {p}, 200,000 × 5, k = 16",
            lambda n, p=p: clustering.minkowski_rounds(gaussians(n(200_000), 5, 16, 5), 16, p),
            reach=1 / most,
            aim=1 / aim,
        )
        for p, most, aim in ((3, 4, 2), (1.5, 4, 2), (0.5, 12, 5))
    },
    "birch1": Workload(
        "Default fit with refinement, birch1, k = 100", clustering.birch, reach=5, aim=10
    ),
    "regions-500": Workload(
        "KNN regions, 1000 × 800 pixels, 500 points, k = 5",
        lambda n: neighbours.regions(n(500), 5, n(PIXELS)),
        reach=30,
        aim=100,
    ),
    "regions-10000": Workload(
        "KNN regions, 1000 × 800 pixels, 10,000 points, k = 15",
        lambda n: neighbours.regions(n(10_000), 15, n(PIXELS)),
        reach=15,
        aim=40,
    ),
    "regions-100000": Workload(
        "KNN regions, 1000 × 800 pixels, 100,000 points, k = 15",
        lambda n: neighbours.regions(n(100_000), 15, n(PIXELS)),
        reach=5,
        aim=20,
    ),
    "search-2": Workload(
        "10 neighbours, 200,000 queries in 1,000,000 × 2",
        lambda n: neighbours.tree_search(normal(n(MILLION), 2), normal(n(200_000), 2, 1)),
        reach=1.5,
        aim=3,
    ),
    "search-8": Workload(
        "10 neighbours, 20,000 queries in 200,000 × 8",
        lambda n: neighbours.tree_search(normal(n(200_000), 8), normal(n(20_000), 8, 1)),
        reach=1.5,
        aim=3,
    ),
    "search-64": Workload(
        "10 neighbours, 5,000 queries in 60,000 × 64",
        lambda n: neighbours.flat_search(normal(n(60_000), 64), normal(n(5000), 64, 1)),
        reach=1.2,
        aim=2,
    ),
    "search-auto": Workload(
        "10 neighbours by the automatic search, 8,000 queries in 600,000 × 10 with groups",
        lambda n: neighbours.automatic_search(n(600_000), n(8000)),
        reach=0.8,
        aim=1,
    ),
    "every-k": Workload(
        "Five-fold accuracy for k = 1 to 50, 7,500 × 16",
        lambda n: neighbours.every_k(n(7500), 16, min(50, n(7500) // 50)),
        reach=30,
        aim=100,
    ),
    "silhouette": Workload(
        "Exact silhouette, 20,000 × 8",
        lambda n: clustering.silhouette(normal(n(20_000), 8), 10),
        reach=5,
        aim=15,
    ),
    "map": Workload("Map of optdigits.tra, 3,823 × 64", maps.digits, reach=4, aim=15),
    **{
        f"photo-{name}-{k}": Workload(
            f"A photograph of {megapixels} megapixels, {k} colours",
            lambda n, make=make, k=k: photographs.recolour(make(n), k),
            reach=reach,
            aim=aim,
        )
        for name, megapixels, make, reach, aim in (
            ("small", 0.26, photographs.astronaut, 1, 3),
            ("large", 12, photographs.collage, 4, 10),
        )
        for k in (16, 256)
    },
    "open-csv": Workload(
        "Open a CSV of 1,000,000 × 10, text kept",
        lambda n: reading.open_csv(normal(n(MILLION), 10)),
        reach=0.7,
        aim=1,
    ),
    **{
        name: Workload(
            f"{title}, 1,000,000 order lines",
            lambda n, per=name == "per": reading.shape_orders(n(MILLION), per),
            reach=1,
            aim=4,
        )
        for name, title in (("filter", "A filter by year"), ("per", "One row for each customer"))
    },
    # Ten times the rows may take twelve times as long.
    "growth": Workload(
        "k-means, 10,000,000 × 2, k = 100, 20 rounds",
        lambda n: clustering.growth(gaussians(10 * max(n(MILLION), 20_000), 2, 100, 10), 100),
        reach=10 / 12,
    ),
    "memory-2": Workload(
        "Default fit, 1,000,000 × 2, k = 16",
        lambda n: clustering.default_fit(gaussians(n(MILLION), 2, 16, 10), 16),
    ),
    "memory-16": Workload(
        "Default fit, 200,000 × 16, k = 50",
        lambda n: clustering.default_fit(gaussians(n(200_000), 16, 50, 2), 50),
    ),
    # Other shapes, which show whether a gain holds for the kind of work. Each must beat its peers.
    "kmeans-5": Workload(
        "k-means, 500,000 × 5, k = 30",
        lambda n: clustering.rounds(gaussians(n(500_000), 5, 30, 5), 30),
        reach=1,
    ),
    "kmeans-skewed": Workload(
        "k-means, 500,000 × 3, log-normal, k = 30",
        lambda n: clustering.rounds(skewed(n(500_000), 3), 30),
        reach=1,
    ),
    "kmeans-duplicated": Workload(
        "k-means, 1,000,000 × 2, each row about 100 times, k = 30",
        lambda n: clustering.rounds(duplicated(n(MILLION), 2), 30),
        reach=1,
    ),
    "kmeans-manhattan": Workload(
        "k-means, Manhattan, 200,000 × 5, k = 16",
        lambda n: clustering.manhattan_rounds(gaussians(n(200_000), 5, 16, 5), 16),
        reach=1,
    ),
    "search-skewed": Workload(
        "10 neighbours, 50,000 queries in 500,000 × 5, log-normal",
        lambda n: neighbours.tree_search(skewed(n(500_000), 5), skewed(n(50_000), 5, 1)),
        reach=1,
    ),
    "search-duplicated": Workload(
        "10 neighbours, 100,000 queries in 500,000 × 3, each row about 100 times",
        lambda n: neighbours.tree_search(duplicated(n(500_000), 3), normal(n(100_000), 3, 1)),
        reach=1,
    ),
    "search-manhattan": Workload(
        "10 neighbours, Manhattan, 20,000 queries in 200,000 × 5",
        lambda n: neighbours.tree_search(normal(n(200_000), 5), normal(n(20_000), 5, 1), p=1),
        reach=1,
    ),
}

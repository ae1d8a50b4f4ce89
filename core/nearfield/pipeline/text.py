"""Free text as numbers, by latent semantic analysis of character n-grams.

It needs no model and no list of words, so it works alike in any language.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.parallel import checkpoint, map_chunks
from nearfield.pipeline.principal import left_singular_vectors

MOST_NGRAMS = 8_192
SAMPLE_TEXTS = 10_000
LONGEST_TEXT = 3_000  # characters; the rest is not read
_HASH_BITS = 24
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_OVERSAMPLING, _POWER_ITERATIONS = 12, 3  # of the randomised SVD (Halko and others, 2011)
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f\0]+")


@dataclass(frozen=True, eq=False)
class TextEmbedding:
    """TF-IDF of n-grams, projected on its leading singular vectors. It holds no readable text."""

    ngrams: NDArray[np.int64]  # their hashes, rising
    vectors: NDArray[np.float32]  # [n-grams, dimensions], times the inverse document frequency

    def __post_init__(self) -> None:
        if self.vectors.ndim != 2 or self.ngrams.shape != self.vectors.shape[:1]:
            raise ValueError("each n-gram needs one vector")

    @classmethod
    def fit(cls, texts: Sequence[str], dimensions: int) -> Self:
        random = np.random.default_rng(0)
        texts = sorted(texts)  # so that the order of the rows does not matter
        if len(texts) > SAMPLE_TEXTS:
            texts = [texts[at] for at in random.choice(len(texts), SAMPLE_TEXTS, replace=False)]
        counts = _count_ngrams(texts)
        ngrams, frequency = np.unique(counts.columns, return_counts=True)
        most = min(MOST_NGRAMS, np.count_nonzero(frequency > 1) or len(ngrams))
        kept = np.sort(np.argsort(-frequency, kind="stable")[:most])
        ngrams, idf = ngrams[kept], 1 + np.log((1 + len(texts)) / (1 + frequency[kept]))
        counts = counts.among(ngrams)
        values = counts.values * idf[counts.columns]
        values /= np.sqrt(np.bincount(counts.rows, values * values))[counts.rows]
        matrix = _Sparse(counts.rows, counts.columns, values)
        size = min(dimensions + _OVERSAMPLING, len(texts), len(ngrams))
        vectors = matrix.transposed.times(random.standard_normal((len(texts), size)), len(ngrams))
        for _ in range(_POWER_ITERATIONS):
            checkpoint()
            basis = left_singular_vectors(matrix.times(vectors, len(texts)))
            vectors = matrix.transposed.times(basis, len(ngrams))
        vectors = left_singular_vectors(vectors)[:, :dimensions]
        return cls(ngrams, (vectors * idf[:, None]).astype(np.float32))

    def transform(self, texts: Sequence[str]) -> Floats:
        """Return a row of unit length for each text, or zeros if it has no known n-gram."""
        vectors, out = self.vectors.astype(float), np.empty((len(texts), self.vectors.shape[1]))

        def embed(start: int, stop: int) -> None:
            rows = _count_ngrams(texts[start:stop]).among(self.ngrams).times(vectors, stop - start)
            out[start:stop] = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-300)

        map_chunks(embed, len(texts), 5_000)
        return out


@dataclass(frozen=True, eq=False)
class _Sparse:
    """A matrix in coordinate format."""

    rows: Rows
    columns: Rows
    values: Floats

    @property
    def transposed(self) -> "_Sparse":
        return _Sparse(self.columns, self.rows, self.values)

    def among(self, columns: Rows) -> "_Sparse":
        """Keep only these rising columns, and number them from 0."""
        places = np.searchsorted(columns, self.columns)
        kept = np.append(columns, -1)[places] == self.columns
        return _Sparse(self.rows[kept], places[kept], self.values[kept])

    def times(self, dense: Floats, height: int) -> Floats:
        out, dense = np.zeros((height, dense.shape[1])), np.ascontiguousarray(dense)
        kernels.text.add_product(self.rows, self.columns, self.values, dense, out)
        return out


def _count_ngrams(texts: Sequence[str]) -> _Sparse:
    """Return 1 + log(count) by text and hash, for runs of 3 and 4 letters or 1 and 2 ideographs.

    A run of letters lies within one word, and may take in the space at either end of it.
    """
    padded = [f" {_PUNCTUATION.sub(' ', _folded(text))}   " for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32)
    row_of = np.repeat(np.arange(len(texts)), [len(text) for text in padded])
    # Chinese and Japanese, which have no spaces.
    is_ideograph = ((codes >= 0x3040) & (codes <= 0x30FF)) | ((codes >= 0x3400) & (codes <= 0x9FFF))
    letters, is_letter = np.where(is_ideograph, 32, codes), (codes != 32) & ~is_ideograph
    runs = [
        (codes, 1, is_ideograph),
        (codes, 2, is_ideograph[:-1] & is_ideograph[1:]),
        (letters, 3, is_letter[1:]),
        (letters, 4, is_letter[1:-1] & is_letter[2:]),
    ]
    keys = []
    for characters, length, is_start in runs:
        starts = np.flatnonzero(is_start)
        hashes = np.zeros(len(starts), np.uint64)
        for offset in range(length):
            hashes = (hashes + characters[starts + offset]) * _MULTIPLIER
        keys.append(row_of[starts] << _HASH_BITS | (hashes >> (64 - _HASH_BITS)).astype(np.int64))
    found, counts = np.unique(np.concatenate(keys), return_counts=True)
    return _Sparse(found >> _HASH_BITS, found & (2**_HASH_BITS - 1), 1 + np.log(counts))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:LONGEST_TEXT]).casefold()

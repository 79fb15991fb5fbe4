"""Themes: clusters of phrases that occur together, and the documents that are nearest to each."""

from dataclasses import dataclass
from typing import Any

import igraph
import numpy as np
from scipy.sparse import csr_array, triu

from keyspan.arrays import Floats, Ints
from keyspan.pipeline.matrices import largest, matrix, unit_rows
from keyspan.themes.phrases import Usage
from keyspan.themes.seeding import seeded

NONE = -1
# These were chosen on the training and validation topics of the fields.
_NEIGHBOURS = 12
_MERGING = 0.9  # of the links that chance would give: two themes with more are one
_RESOLUTION = 2.0
_SAMPLE = 3000
_ROUNDS = 3
_LEAST_SHARE = 0.005  # of the documents


@dataclass(frozen=True)
class Clusters:
    """Themes are numbered from the largest."""

    links: csr_array  # phrases by phrases, each pair once: the cosine of their documents
    of_phrase: Ints
    of_document: Ints  # NONE if it shares no word with any theme
    typicality: Floats  # of each document, for its theme


def cluster(usage: Usage) -> Clusters:
    weights = unit_rows(csr_array((usage.mentioned + usage.chosen).T))
    similar = csr_array(weights @ weights.T)
    similar.setdiag(0)
    share_documents = (usage.mentioned.T @ usage.mentioned) > 1
    similar = csr_array(similar.multiply(share_documents))
    nearest = largest(similar, _NEIGHBOURS)
    links = csr_array(triu(nearest.maximum(nearest.T)))
    with seeded():
        found = graph_of(links).community_leiden(
            "modularity", "weight", _RESOLUTION, n_iterations=10
        )
    of_phrase = np.array(found.membership, int)

    vectors = _tfidf(usage.words)
    idf = np.log(1 + vectors.shape[0] / np.maximum(usage.mentioned.sum(axis=0), 1))
    votes = (usage.mentioned + usage.chosen) * idf @ _members(of_phrase)
    of_document = np.where(votes.sum(axis=1) > 0, votes.argmax(axis=1), NONE)
    of_document, cosines = _settled(vectors, _without_small(of_document))
    of_document, cosines = _settled(vectors, _merged(vectors, of_document))
    while len(named := np.unique(of_phrase := _following(usage, of_document))) <= of_document.max():
        # A theme that no phrase follows has no name, so its documents go to the others.
        of_document = _by_size(np.where(np.isin(of_document, named), of_document, NONE))
        of_document, cosines = _settled(vectors, of_document, rounds=1)
    return Clusters(links, of_phrase, of_document, cosines)


def _following(usage: Usage, of_document: Ints) -> Ints:
    """A phrase follows its documents: to the theme that has the most of them for its size."""
    members = _members(of_document)
    held = ((usage.mentioned + usage.chosen).T @ members).toarray()
    return (held / np.sqrt(members.sum(axis=0))).argmax(axis=1)


def graph_of(links: csr_array) -> Any:
    """Return the weighted graph of the phrases."""
    pairs = links.tocoo()
    return igraph.Graph(
        links.shape[0],
        np.transpose(pairs.coords).tolist(),
        edge_attrs={"weight": pairs.data.tolist()},
    )


def _tfidf(counts: csr_array) -> csr_array:
    times = np.bincount(counts.indices, minlength=counts.shape[1])
    weighted = counts.copy()
    idf = np.log((1 + counts.shape[0]) / np.maximum(times, 1))
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices].astype(np.float32)
    return unit_rows(weighted[:, np.flatnonzero(times > 1)])


def _members(groups: Ints) -> csr_array:
    rows = np.flatnonzero(groups != NONE)
    return matrix(np.ones(len(rows)), rows, groups[rows], (len(groups), groups.max(initial=0) + 1))


def _centres(vectors: csr_array, of_document: Ints) -> csr_array:
    return unit_rows(csr_array(_members(of_document).T @ vectors))


def _without_small(of_document: Ints) -> Ints:
    sizes = np.bincount(of_document + 1)[1:]
    least = min(max(3, _LEAST_SHARE * len(of_document)), sizes.max(initial=0))
    return _by_size(np.where(np.append(sizes, 0)[of_document] >= least, of_document, NONE))


def _settled(vectors: csr_array, of_document: Ints, rounds: int = _ROUNDS) -> tuple[Ints, Floats]:
    """Each document goes to the theme whose words are nearest its own; with that cosine."""
    for _ in range(rounds):
        cosines = vectors @ _centres(vectors, of_document).toarray().T
        of_document = _by_size(np.where(cosines.max(axis=1) > 0, cosines.argmax(axis=1), NONE))
    return of_document, cosines.max(axis=1)


def _merged(vectors: csr_array, of_document: Ints) -> Ints:
    """Join the themes whose documents have their nearest neighbours in each other."""
    rows = np.flatnonzero(of_document != NONE)
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:_SAMPLE])
    sample, count = vectors[rows], min(_NEIGHBOURS, max(len(rows) // 30, 1))
    cosines = (sample @ sample.T).toarray() - np.eye(len(rows), dtype=np.float32)
    nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    own, size = of_document[rows], of_document.max() + 1
    between = matrix(
        np.ones(nearest.size), np.repeat(own, count), own[nearest.ravel()], (size, size)
    ).toarray()
    between = (between + between.T).astype(float)
    while True:
        # The gain in modularity, if the two were one.
        degrees = between.sum(axis=0)
        gains = np.triu(between - _MERGING * np.outer(degrees, degrees) / degrees.sum(), 1)
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        if gains[kept, gone] <= 0:
            return _by_size(of_document)
        for values in (between, between.T):
            values[kept] += values[gone]
            values[gone] = 0
        of_document = np.where(of_document == gone, kept, of_document)


def _by_size(groups: Ints) -> Ints:
    rank = np.argsort(np.argsort(-np.bincount(groups + 1)[1:], kind="stable"))
    return np.append(rank, NONE)[groups]

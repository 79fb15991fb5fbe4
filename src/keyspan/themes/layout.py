"""Where each phrase lies on the map: near those that it occurs with."""

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata

from keyspan.arrays import Floats, Ints
from keyspan.themes.clustering import graph_of
from keyspan.themes.seeding import seeded

_IN_ONE_THEME = 4.0  # how much harder such a link pulls
_TO_THE_MIDDLE = 0.02


def positions(links: csr_array, themes: Ints) -> Floats:
    """Shape (phrases, 2), from 0 to 1, by Fruchterman and Reingold's forces."""
    pairs, count = links.tocoo(), len(themes)
    pairs.data = pairs.data * np.where(themes[pairs.row] == themes[pairs.col], _IN_ONE_THEME, 1)
    graph = graph_of(csr_array(pairs))
    # A hidden node for each theme holds its phrases together, and one more holds the themes.
    hubs = int(themes.max()) + 1
    graph.add_vertices(hubs + 1)
    graph.add_edges(
        [(index, count + theme) for index, theme in enumerate(themes.tolist())],
        {"weight": [0.1] * count},
    )
    weights = (_TO_THE_MIDDLE * np.bincount(themes) + 0.05).tolist()
    graph.add_edges([(count + hub, count + hubs) for hub in range(hubs)], {"weight": weights})
    with seeded():
        layout = graph.layout_fruchterman_reingold("weight", niter=300, grid=False)
    found = np.array(layout.coords)[:count]
    found -= np.median(found, axis=0)
    # Forces crowd the middle and fling a few phrases far out, so the distances are evened.
    radius = np.maximum(np.hypot(*found.T), 1e-9)
    found *= ((rankdata(radius) / count) ** 0.6 / radius)[:, None]
    found = found @ np.linalg.eigh(found.T @ found)[1][:, ::-1]  # the longer side goes across
    return (found - found.min(axis=0)) / np.maximum(np.ptp(found, axis=0), 1e-9)

"""Cluster moons, rings, crossing lines and digits, and unroll a Swiss roll."""

import numpy as np
from matplotlib.figure import Figure
from sklearn import datasets

import nx_spectral as nxs

figure = Figure((12, 8), layout="constrained")
moons, rings, lines, digits, roll, unrolled = figure.subplots(2, 3).flat


def show(ax, title, points, colours, palette="tab10"):
    ax.scatter(*points.T, c=colours, s=7, cmap=palette)
    ax.set(title=title, xticks=[], yticks=[])


X, _ = datasets.make_moons(600, noise=0.07, random_state=0)
show(moons, "Two moons", X, nxs.SpectralClustering(2).fit_predict(X))

X, _ = datasets.make_circles(800, noise=0.05, factor=0.5, random_state=0)
show(rings, "Rings, with k chosen", X, nxs.SpectralClustering(None).fit_predict(X))

rng = np.random.default_rng(0)
x = rng.uniform(-1, 1, 600)
X = np.column_stack([x, x * np.repeat([0.7, -0.7], 300)]) + rng.normal(0, 0.01, (600, 2))
show(lines, "Crossing lines", X, nxs.SpectralClustering(2, kernel="tangent").fit_predict(X))

G = nxs.graph_from_points(datasets.load_digits().data)
labels = nxs.partition(G, 10).array
show(digits, "The digits in ten clusters", np.array(list(nxs.layout(G).values())), labels)

X, along = datasets.make_swiss_roll(2000, random_state=0)
X[:, 1] *= 2.5  # wide enough for the second eigenvector to run across it
show(roll, "A Swiss roll, end on", X[:, [0, 2]], along, "viridis")
show(unrolled, "Unrolled", nxs.SpectralEmbedding().fit_transform(X), along, "viridis")

figure.savefig("points.png", dpi=70)

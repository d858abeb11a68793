"""Point sets: a folder of public ones, or generated ones."""

import numpy as np
from sklearn import datasets


def public_points(data):
    for path in sorted((data / "points").glob("*.csv.gz")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        yield path.name.split(".")[0], table[:, :-1], table[:, -1].astype(int)


def generated_points(seed=0):
    rng = np.random.default_rng(seed)

    def blobs(sizes, centres, spreads):
        return datasets.make_blobs(sizes, centers=centres, cluster_std=spreads, random_state=seed)

    corners = [[0, 0], [9, 0], [0, 9]]
    yield "moons", *datasets.make_moons((900, 200), noise=0.08, random_state=seed)
    yield "rings", *datasets.make_circles(1500, noise=0.06, factor=0.5, random_state=seed)
    yield "unequal sizes", *blobs([2000, 200, 30], corners, 1.0)
    yield "unequal densities", *blobs([500] * 3, corners, [2.0, 0.2, 1.0])
    X, y = blobs([500] * 3, corners, 1.3)
    yield "stretched", X @ [[1, 0.6], [0, 0.4]], y
    strays = rng.uniform(-25, 35, (30, 2))
    yield "with strays", np.vstack([X, strays]), np.r_[y, np.full(30, -1)]
    yield "blobs in 20 dimensions", *blobs([150] * 12, rng.normal(size=(12, 20)), 0.9)
    yield "digits", *datasets.load_digits(return_X_y=True)
    yield "iris", *datasets.load_iris(return_X_y=True)


def flats(count, dim, ambient, size, noise, seed=0, angle=None):
    """Points on `count` subspaces through the origin: random ones, or fanned out by `angle`."""
    rng = np.random.default_rng(seed)
    sheets = []
    for sheet in range(count):
        basis = np.linalg.qr(rng.normal(size=(ambient, dim)))[0].T
        if angle is not None:
            basis = np.eye(dim, ambient)
            basis[0, [0, -1]] = np.cos(np.radians(sheet * angle)), np.sin(np.radians(sheet * angle))
        sheets.append(rng.uniform(-1, 1, (size, dim)) @ basis)
    X = np.vstack(sheets)
    return X + noise * rng.normal(size=X.shape), np.repeat(np.arange(count), size)

"""The other libraries, called as their own documentation shows."""

import random

import igraph
import networkit
import numpy as np
import pyamg
import pymetis
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import eigsh, lobpcg
from sklearn.cluster import KMeans, k_means, spectral_clustering
from sklearn.cluster._spectral import cluster_qr, discretize
from sklearn.manifold import spectral_embedding
from sknetwork.embedding import Spectral


def scikit_learn(A, k, solver=None):
    return spectral_clustering(A, n_clusters=k, eigen_solver=solver, random_state=0)


def scikit_learn_roundings(A, k, solver):
    """The labels of each `assign_labels` option, from one embedding."""
    maps = spectral_embedding(
        A, n_components=k, eigen_solver=solver, drop_first=False, random_state=0
    )
    return [
        k_means(maps, k, n_init=10, random_state=0)[1],
        discretize(maps, random_state=0),
        cluster_qr(maps),
    ]


def scikit_network(A, k):
    embedding = Spectral(k).fit_transform(sparse.csr_matrix(A))
    return KMeans(k, random_state=0).fit_predict(embedding)


def metis(A, k, **options):
    weights = None if (A.data == 1).all() else np.ceil(A.data * 1000 / A.data.max()).astype(int)
    adjacency = pymetis.CSRAdjacency(A.indptr, A.indices)
    found = pymetis.part_graph(k, adjacency, eweights=weights, options=pymetis.Options(**options))
    return np.asarray(found.vertex_part)


def leiden(A, seed=0):
    """igraph's Leiden for modularity, run until nothing changes."""
    random.seed(seed)
    upper = sparse.triu(A, format="coo")
    graph = igraph.Graph(A.shape[0], np.column_stack([upper.row, upper.col]))
    found = graph.community_leiden("modularity", weights=upper.data.tolist(), n_iterations=-1)
    return np.array(found.membership)


def networkit_graph(A):
    upper = sparse.triu(A, format="coo")
    ends, weighted = (upper.row.astype(np.uint64), upper.col.astype(np.uint64)), (A.data != 1).any()
    return networkit.GraphFromCoo((upper.data, ends) if weighted else ends, A.shape[0], weighted)


def plm(graph):
    """NetworKit's parallel Louvain, with refinement."""
    return networkit.community.PLM(graph, refine=True).run().getPartition()


def _normalized_laplacian(A):
    return sparse.csr_matrix(csgraph.laplacian(A, normed=True))


def arpack(A, k, tol):
    shifted = sparse.identity(A.shape[0], format="csr") - _normalized_laplacian(A)
    return np.sort(1 - eigsh(shifted, k, which="LA", tol=tol)[0])


def shift_invert(A, k, tol):
    return np.sort(eigsh(_normalized_laplacian(A).tocsc(), k, sigma=-1e-8, tol=tol)[0])


def lobpcg_amg(A, k, tol):
    L = _normalized_laplacian(A)
    multigrid = pyamg.smoothed_aggregation_solver(L + 1e-8 * sparse.identity(A.shape[0]))
    start = np.random.default_rng(0).normal(size=(A.shape[0], k))
    found = lobpcg(L, start, M=multigrid.aspreconditioner(), tol=tol, largest=False, maxiter=500)
    return np.sort(found[0])

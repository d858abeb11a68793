"""Clusters in a graph of points."""

from ...runtime.arrays import Array
from ..census import Census
from ..cost import QUOTIENT, Cost
from .geometric import GeometricGroups

# So many points that lie apart are a cluster, however many others there are. Fewer may be strays.
LEAST_CLUSTER = 15
# Each cluster's cut has the volume of so many points added, or the tight splinters of a real
# class would come cheap. Much more would even out clusters that truly differ in size.
CLUSTER_PRICE = 0.5


class PointClusters(GeometricGroups):
    description = "Points: least normalized cut"

    def scraps(self, census: Census, k: int) -> Array:
        return census.is_slight(k) & (census.sizes < LEAST_CLUSTER)


class BroadClusters(PointClusters):
    description = "Points: least normalized cut among more neighbours"

    def __init__(self, n: int) -> None:
        self.n = n

    def cost(self, total_mass: float) -> Cost:
        return Cost(QUOTIENT, total_mass, CLUSTER_PRICE * total_mass / self.n)

"""Partition an edge table on a Dask cluster. This needs the `distributed` extra."""

from .job import DistributedPartition, partition

__all__ = ["DistributedPartition", "partition"]

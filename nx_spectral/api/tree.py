"""The tree of a recursive partition."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from .printout import Printable, Printout, counted


@dataclass(frozen=True, eq=False)
class Tree(Printable):
    """A node of the tree: the groups beneath it, and its two halves unless it is a leaf.

    Attributes
    ----------
    path : str
        The turns from the root, as "L" and "R". A leaf's is its nodes' ``spectral_path``.
    groups : tuple of int
    children : tuple of Tree
    nodes : set
    """

    path: str
    groups: tuple[int, ...]
    children: tuple[Tree, ...] = field(repr=False)
    _communities: Sequence[set[Hashable]] = field(repr=False)

    @property
    def nodes(self) -> set[Hashable]:
        return set().union(*(self._communities[group] for group in self.groups))

    def _printout(self) -> Printout:
        """A row for each branch, level by level, so that a long table keeps the first splits."""
        branches = [self]
        for branch in branches:
            branches.extend(branch.children)
        sizes: dict[Tree, int] = {}
        for branch in reversed(branches):
            halves = sum(map(sizes.__getitem__, branch.children))
            sizes[branch] = halves or len(self._communities[branch.groups[0]])
        columns = {
            "size": [sizes[branch] for branch in branches],
            "groups": [len(branch.groups) for branch in branches],
            "path": [
                (branch.path or "root") + ("" if branch.children else f": group {branch.groups[0]}")
                for branch in branches
            ],
        }
        title = f"A tree of {counted(len(self.groups), 'group')} and {counted(sizes[self], 'node')}"
        return Printout(title, columns, more="deeper branches")


def build_tree(paths: Sequence[str], communities: Sequence[set[Hashable]]) -> Tree:
    """Join leaves upwards, without recursion: a tree may be as deep as it has leaves."""
    stack: list[Tree] = []
    for group in sorted(range(len(paths)), key=paths.__getitem__):
        tree = Tree(paths[group], (group,), (), communities)
        while tree.path.endswith("R"):
            left = stack.pop()
            tree = Tree(tree.path[:-1], left.groups + tree.groups, (left, tree), communities)
        stack.append(tree)
    return stack[0]

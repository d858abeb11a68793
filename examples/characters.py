"""Find the groups among the characters of Les Misérables, and draw them."""

import networkx as nx

import nx_spectral as nxs

G = nx.les_miserables_graph()
groups = nxs.partition(G)
print(groups, groups.bridges(3).to_string(), sep="\n\n")
nxs.draw(G, groups=groups).figure.savefig("characters.png", dpi=80, bbox_inches="tight")

"""Find the groups among the characters of Les Misérables, and write a file for Gephi."""

import networkx as nx

import nx_spectral as nxs

G = nx.les_miserables_graph()
print(nxs.partition(G, 6))
nxs.write_gexf(G, "lesmis.gexf")

"""From an edge table (of made-up flights) to a file that opens ready in Gephi."""

from pathlib import Path

import nx_spectral as nxs

G = nxs.read_graph(Path(__file__).with_name("flights.csv"))
print(nxs.partition(G))
nxs.write_gexf(G, "flights.gexf")

"""From an edge table (of made-up flights) to a page that anyone can open in a browser."""

from pathlib import Path

import nx_spectral as nxs

G = nxs.read_graph(Path(__file__).with_name("flights.csv"))
p = nxs.partition(G)
p.rename({p.labels["Oslo"]: "The Nordic countries"})
nxs.write_report(p, "flights.html", title="Flights between cities")

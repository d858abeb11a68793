"""GraphML, as NetworkX, igraph, Gephi and yEd have it."""

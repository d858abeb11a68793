"""GEXF, Gephi's own format."""

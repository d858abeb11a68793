"""Tables of edges, nodes and points: delimited text, workbooks and Parquet."""

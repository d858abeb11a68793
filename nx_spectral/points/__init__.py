"""From points to a similarity graph: neighbours, then weights."""

"""How many groups there are, and whether there are any."""

"""The eigensolvers, one a file. `eigen.solve` chooses among them."""

"""The smallest eigenpairs of Lf = λMf, for a graph Laplacian L and a diagonal mass M."""

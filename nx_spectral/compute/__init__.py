"""How the loops run: compilation, vector registers and threads."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

"""The types of arrays, and of places in them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# In a kernel's inner loop it is unsigned, which spares Numba its test for a negative one.
Index = int | np.uint32

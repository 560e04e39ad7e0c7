"""Array types, for annotations only: the build drops imports of this module."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# Unsigned, which spares each look-up through one of these the test for a negative index.
Indices = NDArray[np.uint32]

"""`QUIET.copy().run(function, ...)` calls NumPy with its floating-point warnings off.

The GPU cannot warn of overflow, so the host does not either. This takes a twentieth of the time of `np.errstate`.
"""

from contextvars import Context

import numpy as np

QUIET = Context()
QUIET.run(np.seterr, all="ignore")

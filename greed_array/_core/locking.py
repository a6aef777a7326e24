"""The one lock."""

import os
from threading import RLock

# Guards expressions, pools and command streams. It is not held while waiting for a read.
lock = RLock()

if hasattr(os, "register_at_fork"):
    # A child would otherwise inherit the lock from a thread that it does not have.
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)

"""The one lock."""

import os
from threading import RLock

# Guards expressions, pools and command streams. A primitive holds it from planning to launch; a plain read
# lets go of it while it waits.
lock = RLock()

if hasattr(os, "register_at_fork"):
    # A child would otherwise inherit the lock from a thread that it does not have.
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)

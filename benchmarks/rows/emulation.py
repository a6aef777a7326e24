"""Our own two forms of float64, side by side."""

from ..harness.cases import row
from ..harness.inputs import arrays
from .sizes import LONG

PROGRAMS = [
    ("add", lambda xp, x, y: x + y, 2),
    ("multiply", lambda xp, x, y: x * y, 2),
    ("sum", lambda xp, x: xp.sum(x), 1),
    ("exp", lambda xp, x: xp.exp(x), 1),
]
FORMS = {"native": {}, "emulated": {"disable_features": "shader-f64,shader-int64"}}

# fmt: off
ROWS = [
    row("emulation", f"{name} float64, {form}", program, arrays(count, "float64"), LONG[:1], tolerance=1e-12,
        settings=settings, peers=(), counted=False)
    for name, program, count in PROGRAMS
    for form, settings in FORMS.items()
]
# fmt: on

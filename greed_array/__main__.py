"""The command line: `python -m greed_array [info | check | calibrate]`."""

import sys

from ._command_line import main

sys.exit(main())

"""`python -m laev_lite` is the `laev-lite` command, for when its folder is not on the PATH."""

import sys

from .course.command import main

sys.exit(main())

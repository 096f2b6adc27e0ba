"""Usage: python -m benchmarks.preparing STEP JSON_ARGUMENTS. Prints the step's result as JSON."""

import json
import sys

from geo1000.installation import open_site

open_site()

from benchmarks.preparing import steps  # noqa: E402

step, arguments = sys.argv[1:]
print(json.dumps(getattr(steps, step)(*json.loads(arguments)), default=str))

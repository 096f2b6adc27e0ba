"""Usage: python -m benchmarks.preparing MODULE:FUNCTION JSON_ARGUMENTS. Prints the result."""

import json
import sys
from pkgutil import resolve_name

from geo1000.installation import open_site, warm_up

open_site()
warm_up()
step, arguments = sys.argv[1:]
print(json.dumps(resolve_name(f"{__package__}.{step}")(*json.loads(arguments)), default=str))

"""Usage: _launch.py REPORT COMMAND...  Writes the command's seconds and peak megabytes."""

import resource
import subprocess
import sys
import time
from pathlib import Path

UNITS_IN_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10

start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / UNITS_IN_A_MEGABYTE
Path(sys.argv[1]).write_text(f"{seconds} {peak}")
sys.exit(status)

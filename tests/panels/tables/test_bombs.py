"""Each file goes to a process of its own, whose peak of memory and of work can then be read."""

import subprocess
import sys

import pytest

from tests.panels.tables import bombs

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

MOST_MB = 500
# Of the processor, and only a cap: each refusal takes a few.
MOST_SECONDS = 15
PROGRAM = f"""
import resource, sys
from pathlib import Path

resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS}, {MOST_SECONDS}))
resource.setrlimit(resource.RLIMIT_DATA, (3_000_000_000, 3_000_000_000))
from panels.tables.faults import BadInput

file = Path(sys.argv[1])
try:
    %s
except BadInput as error:
    print(error.faults[0])
own = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(int(own) // 1000)
"""
READERS = {
    "preview": "from panels.tables.preview import preview_table; preview_table(file)",
    "table": "from panels.method.study_format import check_observations as check;"
    "check(file, ['GB'], ['en']).accepted()",
    "completions": "from completion_eval.completions import read_completions as read; read(file)",
    "run": "from completion_eval.completions import read_trec; read_trec(file, file)",
    "study": "from panels.method.study_format import read_study; read_study(file)",
    "bundle": "from geo1000.publishing.bundle.verifying import verify;"
    "raise BadInput(verify(file).faults)",
}
CASES = [
    *(("table", make) for make in bombs.TABLES),
    *(("preview", make) for make in (bombs.short_rows, bombs.one_wide_object)),
    *(
        (reader, make)
        for reader in ("completions", "run")
        for make in (bombs.long_answers, bombs.blank_file, bombs.empty_objects_in_line)
    ),
    *(("study", make) for make in bombs.STUDIES if make not in bombs.BUNDLES),
    *(("bundle", make) for make in bombs.BUNDLES),
]


@pytest.mark.parametrize(("reader", "make"), CASES)
def test_a_small_file_that_asks_for_too_much_is_refused_in_bounded_memory(reader, make, tmp_path):
    name, content = make()
    (file := tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", PROGRAM % READERS[reader], file]
    *refusal, peak = subprocess.check_output(command, text=True).splitlines()
    assert refusal
    assert int(peak) < MOST_MB, refusal

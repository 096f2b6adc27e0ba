"""Run as a script: loads the workbook on standard input within the memory given as an argument.

Calamine lays each sheet out in full and copies shared text into every cell, so a small file can
ask for all the memory there is, and a failed allocation ends the process that made it.
"""

import io
import sys
from contextlib import suppress

from python_calamine import CalamineWorkbook

if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]), int(sys.argv[1])))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]

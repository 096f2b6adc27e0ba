"""How much a table may hold. Each limit is well above real use."""

from panels.tables.faults import N_, Amount, BadInput, Fault, Phrase

MB = 1_000_000
FILE_BYTES = 5_000 * MB  # also once unpacked
# A packed file may unpack to this many times its size, and this much more. Real ones stay below 30.
UNPACKED_PER_BYTE = 100
UNPACKED_FREELY = 50 * MB
UNPACKED_PER_ROW = 100  # what a row counts for, however short it is
ZIP_LIST_BYTES = 5 * MB  # about 50,000 files; a larger zip may list more
WORKBOOK_BYTES = 1_000 * MB  # unpacked; a sheet is held in memory whole
WORKBOOK_MEMORY = 300 * MB
WORKBOOK_MEMORY_PER_BYTE = 8
WORKBOOK_SECONDS = 3  # of the processor, and one more for each:
WORKBOOK_BYTES_A_SECOND = 2 * MB
ROWS = 5_000_000
COLUMNS = 2_000
ROW_BYTES = 16 * MB
CELL_CHARACTERS = 200_000
TITLE_ROWS = 50
HEADER_BYTES = MB // 50
RECORD_BYTES = 50 * MB
RECORD_DEPTH = 20
JSON_VALUES = 3_000_000  # decoded at once

LONG_CELL = Phrase(
    N_("A cell has more than %(limit)s characters. Shorten it, or close its quotation marks."),
    limit=Amount(CELL_CHARACTERS),
)
LONG_ROW = Phrase(
    N_("This row holds more than %(limit)s MB. Shorten it, or close its quotation marks."),
    limit=ROW_BYTES // MB,
)


def most_unpacked(packed: int) -> int:
    return UNPACKED_FREELY + UNPACKED_PER_BYTE * packed


def check_size(file: str, size: int, limit: int) -> None:
    if size > limit:
        remedy = N_("This holds more than %(limit)s MB. Split it, or leave out what is not needed.")
        raise BadInput(Fault(file, Phrase(remedy, limit=Amount(limit / MB))))


def check_rows(file: str, count: int) -> None:
    if count > ROWS:
        remedy = N_("This has more than %(limit)s rows. Split it.")
        raise BadInput(Fault(file, Phrase(remedy, limit=Amount(ROWS))))


def check_columns(file: str, count: int) -> None:
    if count > COLUMNS:
        remedy = N_("This has more than %(limit)s columns. Leave out those that are not needed.")
        raise BadInput(Fault(file, Phrase(remedy, limit=Amount(COLUMNS))))

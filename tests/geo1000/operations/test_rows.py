import gzip
from io import BytesIO

import pytest

from geo1000.operations import rows
from panels.core.models import Job

NAMES = [field.name for field in Job._meta.concrete_fields]
ODD = {"text": "\r\n\t\\N\u2028🔭", "numbers": [2**70, 0.1, None], "long": "ş" * 200_000}


@pytest.fixture
def packed(db):
    Job.objects.bulk_create(
        Job(title=f"Job {number}", function="f", arguments=ODD if number % 300 == 0 else {})
        for number in range(2 * rows.BATCH + 1)
    )
    return b"".join(rows.dump(Job, NAMES))


def test_a_table_comes_back_whole_wherever_its_pieces_end(packed, monkeypatch):
    before = list(Job.objects.order_by("pk").values())
    monkeypatch.setattr(rows, "PACKED_BYTES", 101)
    rows.load(Job, NAMES, BytesIO(packed), bare=False)
    assert list(Job.objects.order_by("pk").values()) == before


def test_times_keep_the_formats_spelling(packed):
    assert str(Job.objects.first().created_at).encode() in gzip.decompress(packed)


@pytest.mark.parametrize("damage", [lambda one: one[:-4], lambda one: one + gzip.compress(b"[]")])
def test_no_part_of_a_table_is_passed_over(packed, damage):
    with pytest.raises(OSError, match="one whole gzip stream"):
        rows.load(Job, NAMES, BytesIO(damage(packed)), bare=False)

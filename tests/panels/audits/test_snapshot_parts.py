from panels.audits.models import SnapshotPart

PARTS = SnapshotPart.objects


def stored():
    return {(part.wave, part.key): part.pk for part in PARTS.filter(name="x")}


def test_only_the_parts_that_changed_are_written(frozen):
    PARTS.keep(frozen, "y", {(1, ""): "other"})
    PARTS.keep(frozen, "x", {(1, "a"): {"z": 1, "a": 2}, (2, "a"): [1], (3, "a"): b"\0"})
    before = stored()
    assert PARTS.file(frozen, "x", 3, "a") == b"\0"
    PARTS.keep(frozen, "x", {(1, "a"): {"z": 1, "a": 2}, (2, "a"): [2]})
    assert stored()[1, "a"] == before[1, "a"]
    assert list(PARTS.read(frozen, "x", 1, "a")) == ["z", "a"]
    assert [PARTS.read(frozen, "x", wave, "a") for wave in (2, 3)] == [[2], None]
    assert PARTS.read(frozen, "y", 1) == "other"


def test_a_wave_stays_while_its_basis_holds(frozen):
    PARTS.keep(frozen, "x", {(1, ""): 1, (2, ""): 2, (2, "old"): 2}, {1: "a", 2: "b"})
    basis = {1: "a", 2: "c", 3: "d"}
    assert PARTS.outdated(frozen, "x", basis) == [2, 3]
    PARTS.keep(frozen, "x", {(2, ""): 20, (3, ""): 30}, basis)
    assert [PARTS.read(frozen, "x", *place) for place in sorted(stored())] == [1, 20, 30]

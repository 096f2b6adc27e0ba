import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def by_name(lines):
    found = {requirement.name: requirement for requirement in map(Requirement, lines)}
    found.pop("geo1000", None)
    return found


@pytest.mark.parametrize("extra", ["", "s3", "dev"])
def test_the_package_takes_ranges_and_the_lock_pins_a_version_in_each(extra):
    ranges = by_name(PROJECT["optional-dependencies"][extra] if extra else PROJECT["dependencies"])
    lock = ROOT / (f"requirements-{extra}.txt" if extra else "requirements.txt")
    pins = by_name(lock.read_text().splitlines())
    assert ranges.keys() == pins.keys()
    for name, taken in ranges.items():
        [pin] = pins[name].specifier
        assert pin.operator == "=="
        assert pin.version in taken.specifier
        assert {limit.operator for limit in taken.specifier} <= {">=", "<"}
        assert (taken.extras, taken.marker) == (pins[name].extras, pins[name].marker)


def installed_for(target):
    planned = ["make", "--dry-run", "--always-make", target]
    steps = subprocess.check_output(planned, cwd=ROOT, text=True).splitlines()
    [install] = [step for step in steps if "pip install" in step]
    return install


def test_running_installs_no_test_tools_and_testing_installs_the_lock():
    assert "dev" not in installed_for("run")
    assert "--requirement requirements.txt" in installed_for("test")

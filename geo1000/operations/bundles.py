"""Whether a stored bundle is still the one that was sealed."""

from functools import partial

from geo1000.publishing.bundle.bag import open_bag
from geo1000.publishing.bundle.verifying import Checks, Report
from panels.core.storage import stored_file
from panels.tables.faults import BadInput


def bundle_holds(name: str, fingerprint: str) -> bool:
    """The figures are not computed again, since a later release may have another method."""
    source, report = stored_file(name), Report()
    try:
        with open_bag(source) as bag:
            checks = Checks(source, bag, report)
            checks.run(bag.faults, checks.files, partial(checks.fingerprint, fingerprint))
    except BadInput:
        return False
    return not report.faults

from panels.audits.design.canonical import plain
from panels.audits.design.versions import first_design
from panels.audits.models import DesignVersion
from panels.method.digests import digest


def frozen_again():
    def today(version):
        return digest(plain(first_design(version)))

    firsts = DesignVersion.objects.filter(number=1)
    return [(one.audit.method_version, today(one) == one.digest) for one in firsts]


def test_released_designs_are_of_method_1_and_the_schema_gives_their_digests(upgraded_site):
    found = upgraded_site().inside("frozen_again", module=__name__)
    assert found
    assert found == [[1, True]] * len(found)

import pytest

from scripts.check_system import problem


@pytest.mark.parametrize(
    ("system", "wanted"),
    [
        (((3, 11), "Linux", "x86_64", ""), None),
        (((3, 13), "Darwin", "arm64", "14.5"), None),
        (((3, 9), "Darwin", "arm64", "15.0"), "Python 3.11"),
        (((3, 12), "Darwin", "x86_64", "15.0"), "Intel Mac"),
        (((3, 12), "Darwin", "arm64", "13.6"), "macOS 14"),
    ],
)
def test_a_system_that_cannot_install_it_is_told_why(system, wanted):
    assert wanted in problem(*system) if wanted else problem(*system) is None

import re

from support.paths import ROOT

from closecall import __version__


def test_results_name_the_version_that_pip_and_colcon_install():
    assert re.findall(r'version="(.*)",', (ROOT / "setup.py").read_text()) == [__version__]
    assert re.findall(r"<version>(.*)</version>", (ROOT / "package.xml").read_text()) == [__version__]

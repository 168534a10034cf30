from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CONFIG = ROOT / "config"
DATA = ROOT.parent / "shared/data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")

import shutil

from support.intersection import SHIPPED_LADDER

from closecall.intersection.case import load_cases


def test_a_step_whose_extension_is_in_capitals_is_not_left_out(tmp_path):
    shutil.copy(SHIPPED_LADDER / "step01.json", tmp_path)
    shutil.copy(SHIPPED_LADDER / "step02.json", tmp_path / "STEP02.JSON")
    assert [case.step for case in load_cases(tmp_path).values()] == [1, 2]

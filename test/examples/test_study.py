import runpy
import subprocess
import sys

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from support.paths import DATA, ROOT, needs_data

SCRIPT, RECORDED = ROOT / "examples/study/reproduce.py", DATA / "prosivic/all_results_comma.csv"


@needs_data
def test_the_study_is_reproduced():
    text = subprocess.run([sys.executable, SCRIPT, RECORDED], capture_output=True, text=True, check=True).stdout
    for finding in [
        "PreScan: 229 of 400, of which 121 in Pro-SiVIC too; 396 collisions",
        "Pro-SiVIC: 236 of 400, of which 206 in PreScan too; 345 collisions",
        "min_dist: 2.87 and 0.73 m",
        "min_ttc: 1.79 and 0.94 s",
        "min_dist_awa: 0.49 and 0.14 m",
        "detection agrees on 64%",
    ]:
        assert finding in text


@needs_data
def test_its_trees_are_those_of_scikit_learn():
    study = runpy.run_path(str(SCRIPT))["Study"](RECORDED)
    for simulator in study.values:
        points, violated, boxes = study.tree(simulator)
        theirs = DecisionTreeClassifier(max_depth=2, random_state=0).fit(points, violated).predict(points)
        assert np.array_equal(np.any([box.holds(points) for box in boxes], axis=0), theirs)

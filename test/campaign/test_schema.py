import json

import jsonschema
import pytest
import yaml
from support.command import closecall
from support.paths import ROOT

from closecall.campaign.file import load_campaign

CAMPAIGNS = [*ROOT.glob("config/*.yaml"), *ROOT.glob("config/ncap/*.yaml"), *ROOT.glob("examples/*/campaign.yaml")]


@pytest.fixture(scope="module")
def validator():
    return jsonschema.Draft202012Validator(json.loads(closecall("schema").stdout))


@pytest.mark.parametrize("file", CAMPAIGNS, ids=lambda file: str(file.relative_to(ROOT)))
def test_every_shipped_campaign_loads_and_fits_the_schema(validator, file):
    validator.validate(yaml.safe_load(file.read_text()))
    validator.validate(load_campaign(file).resolved())


def test_the_schema_takes_short_forms_and_marks_mistakes(validator):
    assert validator.is_valid({"detector": "reference", "record": "all", "inputs": {"ped_x": [20, 30], "ped_y": -3}})
    for mistake in {"buget": {}}, {"detector": "refrence"}, {"budget": {"runs": 0}}, {"scene": "crosing"}:
        assert not validator.is_valid(mistake)

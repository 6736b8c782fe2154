import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from tests.support.invoking import rentl
from tests.support.projects import make_project


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(rentl("schema").stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def faults(validator, folder, **settings):
    return [
        error.json_path for error in validator.iter_errors(tomllib.loads(make_project(folder, **settings).read_text()))
    ]


def test_an_editor_accepts_a_valid_config(validator, tmp_path):
    config = {
        "endpoints": {"default": "a", "endpoints": [{"provider_name": "a", "kind": "embedded"}]},
        "project": {"formats": {"options": {"engine": ["renpy.sh"]}}},
        "checks": {"line_length": {"max_length": 80, "severity": "minor"}},
    }
    assert faults(validator, tmp_path, input_format="renpy", config=config) == []


@pytest.mark.parametrize(
    ("config", "place"),
    [
        ({"retry": {"max_retry": 1}}, "$.retry"),
        ({"retry": {"max_retries": "1"}}, "$.retry.max_retries"),
        ({"project": {"formats": {"input_format": "word"}}}, "$.project.formats.input_format"),
        ({"project": {"formats": {"options": {"engine": "renpy.sh"}}}}, "$.project.formats.options"),
        ({"endpoint": None}, "$"),
    ],
)
def test_an_editor_marks_what_the_loader_would_refuse(validator, tmp_path, config, place):
    assert faults(validator, tmp_path, config=config) == [place]

import json

from tests.support.invoking import rentl
from tests.support.projects import KEY, KEY_VARIABLE, make_project


def validate(config):
    result = rentl("validate-connection", "--config", config)
    assert KEY not in result.output
    return result.exit_code, json.loads(result.stdout)


def test_each_model_is_asked_once_whatever_the_number_of_its_phases(endpoint, tmp_path):
    phases = {"translate": {"model": {"model_id": "big"}}, "context": {"agents": []}}
    code, envelope = validate(make_project(tmp_path, url=endpoint.url, disabled=["edit"], config={"phases": phases}))
    results = envelope["data"]["results"]
    assert (code, envelope["error"], envelope["data"]["success_count"], len(endpoint.requests)) == (0, None, 2, 2)
    assert {result["model_id"]: result["phases"] for result in results} == {
        "simulated": ["pretranslation", "qa"],
        "big": ["translate"],
    }
    assert not (tmp_path / ".rentl").exists()


def test_a_misspelt_fallback_model_fails_the_check_and_the_other_model_still_passes(endpoint, tmp_path):
    endpoint.models = ["simulated"]
    config = {"pipeline": {"fallback_model": {"model_id": "simulatd"}}}
    code, envelope = validate(make_project(tmp_path, url=endpoint.url, config=config))
    assert code == envelope["error"]["exit_code"] == 30
    assert [result["status"] for result in envelope["data"]["results"]] == ["success", "failed"]
    assert "model_id" in envelope["error"]["next_action"]


def test_a_rejected_key_is_named_by_its_variable(endpoint, tmp_path):
    endpoint.key = "another"
    code, envelope = validate(make_project(tmp_path, url=endpoint.url))
    assert code == 30
    assert KEY_VARIABLE in envelope["data"]["results"][0]["error_message"]


def test_a_missing_key_is_a_config_error_and_nothing_is_sent(endpoint, tmp_path):
    config = make_project(tmp_path, url=endpoint.url)
    (tmp_path / ".env").unlink()
    code, envelope = validate(config)
    assert (code, envelope["error"]["code"], endpoint.requests) == (10, "config_error", [])


def test_the_embedded_translator_is_skipped(tmp_path):
    embedded = {"endpoint": {"kind": "embedded", "base_url": None, "api_key_env": None}}
    code, envelope = validate(make_project(tmp_path, source_language="en", languages=["fr"], config=embedded))
    assert (code, envelope["data"]["skipped_count"]) == (0, 1)

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.config.loading import load_project
from rentl_core.errors import RentlError
from tests.support.projects import KEY, KEY_VARIABLE, make_project


def refusal(path):
    with pytest.raises(RentlError) as raised:
        load_project(path)
    return raised.value.info


def said_at(path):
    """What the loader says, by the text of the line that it names."""
    lines = path.read_text("utf-8").split("\n")
    return {lines[problem.row - 1]: problem.message for problem in refusal(path).problems}


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    return path


def test_paths_and_keys_come_from_the_configs_folder(tmp_path, monkeypatch):
    make_project(tmp_path / "ゲーム", config={"project": {"paths": {"workspace_dir": "game"}}})
    (tmp_path / ".env").write_text(f"{KEY_VARIABLE}=wrong")
    monkeypatch.chdir(tmp_path)
    project = load_project(type(tmp_path)("ゲーム/rentl.toml"))
    assert project.input_path == tmp_path / "ゲーム/game/script.jsonl"
    assert project.environment[KEY_VARIABLE] == KEY
    assert KEY_VARIABLE not in os.environ
    assert KEY not in repr(project)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp932"])
def test_files_load_as_windows_saves_them(tmp_path, encoding):
    path = make_project(tmp_path, config={"project": {"game_name": "夏の思い出"}})
    for file in (path, tmp_path / ".env"):
        file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    project = load_project(path)
    assert (project.config.project.game_name, project.environment[KEY_VARIABLE]) == ("夏の思い出", KEY)


def test_all_faults_are_told_at_once_with_their_lines(tmp_path):
    overrides = {
        "retry": {"max_retry": 2, "backoff_s": 0},
        "endpoint": {"temperature": 1.0},
        "concurrency": {"max_parallel_requests": "8"},
        "phases": {"translate": {"execution": {"chunk_size": 5}}},
    }
    path = make_project(tmp_path, input_format="renpi", config=overrides)
    assert refusal(path).exit_code == 11
    assert said_at(path) == {
        'input_format = "renpi"': "project.formats.input_format: is not a format. Did you mean 'renpy'?",
        "max_retry = 2": "retry.max_retry: is not a setting. Did you mean 'max_retries'?",
        "backoff_s = 0": "retry.backoff_s: must be more than 0.",
        "temperature = 1.0": "endpoint.temperature: is not a setting. It belongs in [pipeline.default_model].",
        'max_parallel_requests = "8"': "concurrency.max_parallel_requests: must be a whole number, without quotes.",
        "chunk_size = 5": 'pipeline.phases[3].execution.chunk_size: belongs to strategy = "chunk"; '
        "remove it or change the strategy.",
    }


def test_a_misspelt_required_key_is_one_fault(tmp_path):
    path = edit(make_project(tmp_path), "model_id", "modelid")
    assert [problem.message for problem in refusal(path).problems] == [
        "pipeline.default_model.modelid: is not a setting. Did you mean 'model_id'?"
    ]


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ({"output_format": "renpy"}, 'output_format = "renpy"', "the input format again"),
        ({"config": {"project": {"formats": {"options": {"wrap": 3}}}}}, "wrap = 3", "options.wrap: is not a setting"),
        (
            {"config": {"phases": {"qa": {"model": {"model_id": "m", "endpoint_ref": "x"}}}}},
            'endpoint_ref = "x"',
            "local",
        ),
        ({"url": "http://host:port/v1"}, 'base_url = "http://host:port/v1"', "faulty host or port"),
        ({"config": {"budget": {"max_cost_usd": float("nan")}}}, "max_cost_usd = nan", "must be"),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, settings, line, words):
    assert words in said_at(make_project(tmp_path, **settings))[line]


@pytest.mark.parametrize("secret", ["sk-abcdefghij0123456789abcd", "gsk_Q7w8E9r0T1y2U3i4O5p6A7s8"])
@pytest.mark.parametrize(
    "line", ['api_key_env = "{}"', "api_key_env = {}", 'api_key = "{}"', "{} = 1", 'timeout_s = "{}"', "[{0}]\n[{0}]"]
)
def test_a_key_pasted_into_the_config_is_never_echoed(tmp_path, line, secret):
    path = edit(make_project(tmp_path), f'api_key_env = "{KEY_VARIABLE}"', line.format(secret))
    assert secret[-12:] not in refusal(path).model_dump_json()


@pytest.mark.parametrize(
    ("value", "hint"), [('"C:\\Users\\me"', "single quotes"), ("“a.csv”", "straight quotes"), ("a.csv", "needs quotes")]
)
def test_bad_toml_names_the_line_and_the_likely_slip(tmp_path, value, hint):
    path = edit(make_project(tmp_path), '"script.jsonl"', value)
    assert refusal(path).exit_code == 10
    assert hint in said_at(path)[f"input_path = {value}"]


def test_a_missing_config_points_to_init(tmp_path):
    error = refusal(tmp_path / "rentl.toml")
    assert (error.exit_code, error.code) == (10, "config_error")
    assert "rentl init" in error.next_action


@pytest.mark.parametrize(
    "overrides",
    [
        {"project": {"paths": {"input_path": "../script.jsonl"}}},
        {"project": {"paths": {"logs_dir": "link/logs"}}},
        {"project": {"paths": {"logs_dir": "a\0b"}}},
        {"project": {"paths": {"output_dir": "."}}},
        {"project": {"paths": {"output_dir": "./script.jsonl"}}},
        {"agents": {"prompts_dir": "prompts", "agents_dir": "../agents"}},
        {"knowledge": {"glossary": "../{language}.csv"}},
    ],
)
def test_paths_stay_inside_the_workspace_and_exports_apart(tmp_path, overrides):
    path = make_project(tmp_path / "project", config=overrides)
    (path.parent / "link").symlink_to(tmp_path, target_is_directory=True)
    error = refusal(path)
    assert (error.exit_code, len(error.problems)) == (10, 1)
    assert error.problems[0].row


def test_the_settings_that_rentl_0_1_wrote_give_no_notice(tmp_path):
    written = {
        "cache": {"enabled": False},
        "logging": {"sinks": [{"type": "console"}, {"type": "file"}]},
        "concurrency": {"max_parallel_requests": 4, "max_parallel_scenes": 2},
    }
    assert load_project(make_project(tmp_path, config=written)).notices == ()


def test_settings_without_effect_are_reported(tmp_path):
    overrides = {
        "cache": {"enabled": True, "ttl_s": 5},
        "phases": {
            "ingest": {"execution": {"strategy": "full"}, "retry": {"max_retries": 1, "phase_retries": 2}},
            "context": {"parameters": {"names_only": True}},
            "qa": {"parameters": {"deterministic": {}, "notes": "x"}, "concurrency": {"max_parallel_scenes": 2}},
        },
    }
    notices = load_project(make_project(tmp_path, config=overrides)).notices
    assert [notice.partition(":")[0] for notice in notices] == [
        "cache.enabled, cache.ttl_s have no effect",
        "execution, retry.max_retries have no effect on the ingest phase",
        "parameters.notes has no effect on the qa phase",
        "concurrency.max_parallel_scenes has no effect on qa",
    ]


@given(st.data())
def test_a_damaged_config_loads_or_is_refused_but_never_crashes(tmp_path_factory, data):
    path = make_project(tmp_path_factory.mktemp("damaged"))
    lines = path.read_text("utf-8").split("\n")
    at = data.draw(st.integers(0, len(lines) - 1))
    value = data.draw(st.sampled_from(["1", "[]", "[{}]", "{}", '""', '"\\u0000"', "true", "2020-01-01", "[[1]]", '"']))
    lines[at] = f"{lines[at].partition(' =')[0].strip('[]')} = {value}"
    path.write_text("\n".join(lines), "utf-8")
    try:
        outcome = load_project(path).config.target_languages
    except RentlError as error:
        outcome = error.info.problems
    assert outcome


def test_loading_imports_nothing_heavy(tmp_path):
    code = (
        "import sys, pathlib; from rentl_core.config.loading import load_project;"
        "load_project(pathlib.Path(sys.argv[1]));"
        "print(*sorted({'tomlkit', 'openai', 'prefect', 'sqlalchemy', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, make_project(tmp_path)], text=True).strip() == ""

import json
import os
import stat
import tomllib

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.config.loading import load_project
from rentl_core.formats.base import FORMATS, SourceFile
from rentl_core.scaffold.answers import PRESETS, Answers
from rentl_core.scaffold.template import config_text
from tests.support.invoking import rentl

SERVER = ("--base-url", "http://endpoint.invalid", "--model", "tiny")
RENPY_SCRIPT = 'label start:\n    "What is that noise?"\n    "It is the rain, and you know it."\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "my novel").mkdir()
    monkeypatch.chdir(folder)
    return folder


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def init(folder, *arguments, answers=None):
    result = rentl("init", *arguments, answers=answers)
    assert result.exit_code == 0, result.output
    project = load_project(folder / "rentl.toml")
    assert project.notices == ()
    schema_path = project.config_path.read_text("utf-8").partition("\n")[0].removeprefix("#:schema ")
    schema = json.loads((folder / schema_path).read_bytes())
    jsonschema.Draft202012Validator(schema).validate(tomllib.loads(project.config_path.read_text("utf-8")))
    return project


@pytest.mark.parametrize(
    ("endpoint", "url", "model"),
    [
        ([""], "https://openrouter.ai/api/v1", "qwen/qwen3-30b-a3b"),
        (["2"], "https://api.openai.com/v1", "gpt-6-luna"),
        (["3", "gemma"], "http://localhost:11434/v1", "gemma"),
        (["4", "http://endpoint.invalid", "tiny"], "http://endpoint.invalid/v1", "tiny"),
    ],
)
def test_answers_piped_in_the_order_of_rentl_0_1_still_work(folder, endpoint, url, model):
    project = init(folder, answers=["", "Demo Game", "", "en, pt_br", *endpoint, "csv", "y", "y"])
    config = project.config
    assert (config.project.project_name, config.target_languages) == ("my novel", ["en", "pt-BR"])
    assert (config.endpoint.base_url, config.pipeline.default_model.model_id) == (url, model)
    assert project.input_path == folder / "input/Demo Game.csv"
    is_local = "localhost" in url
    assert config.pipeline.phases[1].agents == ["scene_summarizer", "glossary_curator"][is_local:]
    assert config.pipeline.phases[3].agents == ["line_translator" if is_local else "direct_translator"]


@pytest.mark.parametrize("table", ["jsonl", "csv", "txt", "xlsx"])
def test_the_sample_lines_can_be_read(folder, table):
    project = init(folder, "--yes", "--format", table, "--game-name", '../What? "Me"', *SERVER)
    assert project.input_path.parent == folder / "input"
    reader = FORMATS.load(table)(project.config.project.formats, "ja", ["en"])
    script = reader.read([SourceFile(project.input_path.name, project.input_path.read_bytes())])
    assert (len(script.lines), script.lines[0].text) == (3, "おはよう。よく眠れた？")


def test_a_server_on_this_machine_needs_no_key_but_gets_one_that_is_given(folder, endpoint, monkeypatch):
    monkeypatch.delenv("RENTL_LOCAL_API_KEY", raising=False)
    assert "Put your key" not in rentl("init", "--yes", "--base-url", endpoint.url, "--model", "tiny").stdout
    assert rentl("validate-connection").exit_code == 0
    assert "authorization" not in endpoint.last_headers
    put(folder / ".env", "RENTL_LOCAL_API_KEY=given")
    assert rentl("validate-connection").exit_code == 0
    assert endpoint.last_headers["authorization"] == "Bearer given"


def test_a_game_is_not_named_after_its_engines_folder(folder):
    put(folder / "Rain/game/script.rpy", RENPY_SCRIPT)
    project = init(folder, "Rain/game", "--yes", "--source-language", "en", "-t", "de", *SERVER)
    assert project.config.project.game_name == "Rain"


def test_a_new_project_keeps_its_key_private_and_says_what_is_next(folder):
    said = rentl("init", "--yes").stdout
    assert all(step in said for step in ("RENTL_LOCAL_API_KEY", "rentl doctor", "rentl plan", "--limit 50"))
    assert os.name == "nt" or stat.S_IMODE((folder / ".env").stat().st_mode) == 0o600
    assert rentl("check-secrets").exit_code == 0


def test_the_embedded_translator_gets_only_the_translate_phase(folder):
    config = init(folder, "--yes", "--endpoint", "embedded", "-t", "de", "-t", "fr").config
    assert config.endpoint.kind == "embedded"
    assert [entry.agents for entry in config.pipeline.phases] == [None, [], [], ["direct_translator"], [], [], None]


def test_a_second_init_harms_none_of_the_users_files(folder):
    init(folder, "--yes")
    mine = {".env": "RENTL_LOCAL_API_KEY=mine", "input/my novel.jsonl": "mine", "knowledge/glossary.en.csv": "mine"}
    for name, content in mine.items():
        put(folder / name, content)
    first = (folder / "rentl.toml").read_bytes()
    assert rentl("init", "--yes").exit_code == 11
    assert "Nothing was written" in rentl("init", answers=[""]).stdout
    assert (folder / "rentl.toml").read_bytes() == first

    assert init(folder, answers=["y", "", "", "", "de", "", "", "", ""]).config.target_languages == ["de"]
    assert (folder / "rentl.toml.bak").read_bytes() == first
    assert {name: (folder / name).read_text() for name in mine} == mine


def test_existing_env_and_gitignore_are_added_to_as_they_were_saved(folder):
    put(folder / ".env", "A=1\r\nB=2".encode("utf-16"))
    put(folder / ".gitignore", "saves/\nout\n.env")
    init(folder, "--yes")
    assert (folder / ".env").read_bytes().decode("utf-16") == "A=1\r\nB=2\r\nRENTL_LOCAL_API_KEY=\r\n"
    assert (folder / ".gitignore").read_text().startswith("saves/\nout\n.env\n.env.local\n.rentl/\n/logs/")


@pytest.mark.parametrize(
    ("arguments", "answers", "words"),
    [
        (["--yes", "--source-language", "jp"], None, "Its language is ja"),
        (["--yes", "-t", "ja"], None, "others than the source"),
        (["--yes", "--endpoint", "local"], None, "--model"),
        (["--yes", "--model", "no-vendor"], None, "vendor/name"),
        (["--yes", "--endpoint", "embedded", "-t", "es"], None, "cannot translate"),
        (["--yes", "--format", "cvs"], None, "Did you mean 'csv'"),
        (["--yes", "missing"], None, "nothing at missing"),
        (["--yes", "."], None, "--format"),
        ([], ["", "", "japanese!", "en"], "not a language code"),
        ([], ["name"], "ended early"),
    ],
)
def test_a_bad_answer_is_explained_and_nothing_is_written(folder, arguments, answers, words):
    result = rentl("init", *arguments, answers=answers)
    assert result.exit_code in (10, 11)
    assert words in result.stderr
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"game/script.rpy": RENPY_SCRIPT, "credits.csv": "a", "x.po": ""}, ("renpy", "game", "en")),
        ({"www/data/System.json": '{"gameTitle": "夏のおもいで"}'}, ("rpgmaker", "www/data", "ja")),
        ({"text.csv": "keys,fr\nHELLO,Salut\n"}, ("godot", "text.csv", "fr")),
        ({"readme.txt": "Hello", "lines.csv": "text\n안녕하세요\n"}, ("csv", "lines.csv", "ko")),
    ],
)
def test_a_games_engine_and_language_are_recognised(folder, files, expected):
    for name, content in files.items():
        put(folder / "Rain" / name, content)
    project = init(folder, "Rain", "--yes", "-t", "de")
    engine, place, language = expected
    assert (project.config.project.formats.input_format, project.config.source_language) == (engine, language)
    assert (project.workspace, project.input_path) == (folder, folder / "Rain" / place)
    assert project.config.project.game_name == ("夏のおもいで" if engine == "rpgmaker" else "Rain")


def test_a_language_that_is_not_recognised_is_asked_for(folder):
    put(folder / "lines.csv", "text\nOvo je kuća koja je stara\n")
    assert "--source-language" in rentl("init", "lines.csv", "--yes").stderr


@pytest.mark.parametrize("named", ["../Rain", "../Rain/game"])
def test_a_game_elsewhere_becomes_the_workspace_with_exports_outside_its_scripts(folder, named):
    put(folder.parent / "Rain/game/script.rpy", RENPY_SCRIPT)
    project = init(folder, named, "--yes", "-t", "de")
    assert project.config.project.paths.workspace_dir == "../Rain"
    assert (project.workspace / "knowledge/glossary.de.csv").is_file()


@pytest.mark.parametrize(
    ("options", "title"), [("", "Rain"), ('define config.name = _("A Rainy Day")\n', "A Rainy Day")]
)
def test_a_game_is_not_named_after_the_engines_folder(folder, options, title):
    put(folder / "Rain/game/script.rpy", options + RENPY_SCRIPT)
    assert init(folder, "Rain/game", "--yes", "-t", "de").config.project.game_name == title


def test_the_scripts_own_folder_holds_the_project_unless_the_files_would_mix(folder):
    put(folder / "one.json", '[{"name": "葵", "message": "おはよう"}]')
    assert "folder above" in rentl("init", ".", "--yes").stderr
    (folder / "one.json").unlink()
    put(folder / "first.ks", "*start\nおはよう。[p]\n")
    assert init(folder, ".", "--yes").workspace == folder


def test_two_projects_never_share_a_store(folder):
    put(folder.parent / "Rain/game/script.rpy", RENPY_SCRIPT)
    (folder.parent / "Rain/.rentl").mkdir()
    assert "already the workspace" in rentl("init", "../Rain", "--yes", "-t", "de").stderr


@given(st.text(min_size=1))
def test_any_text_stays_text_in_the_config(text):
    preset = PRESETS[3].model_copy(update={"base_url": text, "model_id": text})
    data = tomllib.loads(config_text(Answers(text, text, "ja", ["en"], preset, "csv", False), text, text))
    project, model = data["project"], data["pipeline"]["default_model"]
    assert {project["game_name"], project["paths"]["input_path"], data["endpoint"]["base_url"], model["model_id"]} == {
        text
    }

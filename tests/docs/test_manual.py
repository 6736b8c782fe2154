"""The manual's commands run, and its links and settings exist."""

import json
import re
import shutil
import tomllib

import openpyxl
import pytest
import typer

from rentl_cli.main import build_app
from tests.support.games import script, sentence
from tests.support.manual import PAGES, ROOT, blocks, commands
from tests.support.prefect import RENTL

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@every_page
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@every_page
def test_toml_examples_parse_and_commands_have_the_options_shown(page):
    assert all(tomllib.loads(block) for block in blocks(page, "toml"))
    for arguments in commands(page) if page.parent.name != "reference" else ():
        command, rest = typer.main.get_command(build_app()), list(arguments)
        while hasattr(command, "commands") and not rest[0].startswith("-"):
            command = command.commands[rest.pop(0)]
        command.make_context("rentl", rest)


def follow(server, page, folder, skip=()):
    """The pages on operating Prefect are followed by the tests of `flows`, and the editor by those of `rentl_web`."""
    for arguments in commands(page):
        if arguments[0] not in skip and arguments[:2] != ["review", "open"]:
            done = server.command(RENTL, *arguments, cwd=folder)
            assert done.returncode == 0, (arguments, done.stdout, done.stderr[-2000:])


@pytest.mark.slow
@pytest.mark.parametrize("variant", [0, 1], ids=["hosted", "local"])
def test_the_first_game_page(prefect_server, endpoint, tmp_path, variant):
    (tmp_path / "game").mkdir()
    entries = [{"name": "葵", "message": sentence(number)} for number in range(60)]
    (tmp_path / "game/intro.json").write_text(json.dumps(entries), encoding="utf-8")
    init = [arguments for arguments in commands("docs/first-game.md") if arguments[0] == "init"][variant]
    assert prefect_server.command(RENTL, *init, cwd=tmp_path).returncode == 0
    config, keys = tmp_path / "rentl.toml", tmp_path / ".env"
    config.write_text(
        re.sub(r'(?m)^base_url = "[^"]*"', f'base_url = "{endpoint.url}"', config.read_text("utf-8")), "utf-8"
    )
    if keys.exists():
        keys.write_text(re.sub(r"(?m)=$", "=a-key", keys.read_text("utf-8")), "utf-8")

    # The runs are the same for both, and slow.
    follow(
        prefect_server,
        "docs/first-game.md",
        tmp_path,
        skip=["init", *["run-pipeline", "status", "review", "patch"] * variant],
    )

    if not variant:
        exported = json.loads((tmp_path / "out/latest/en/intro.json").read_bytes())
        assert [entry["message"][:3] for entry in exported] == ["en "] * 60


@pytest.mark.slow
def test_the_pages_on_runs_review_comparing_and_tables(prefect_server, game, endpoint):
    endpoint.flag_rate = 0.5
    game.configure(disabled=("edit",))
    game.write(script(10))
    follow(prefect_server, "docs/runs.md", game.folder)
    follow(prefect_server, "docs/review.md", game.folder, skip=["run-pipeline"])
    assert openpyxl.load_workbook(game.folder / "review/en.xlsx").active.max_row > 1

    export = (game.folder / "out/latest/en.jsonl").read_text(encoding="utf-8")
    for name, text in {
        "old/en.jsonl": export.replace('"en ', '"'),
        "new/en.jsonl": export,
        "human.jsonl": export,
    }.items():
        game.put(name, text)
    for page in ("docs/comparing.md", "docs/formats/tables.md"):
        follow(prefect_server, page, game.folder)
    assert (game.folder / "result.json").exists()

    shutil.rmtree(game.folder / ".rentl")
    (game.folder / "out/latest").rename(game.folder / "out/run-OLD")
    follow(prefect_server, "docs/from-0.1.md", game.folder)
    game.run()
    assert game.sent() == []

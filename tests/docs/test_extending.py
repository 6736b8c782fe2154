"""The plugins of the page on extending, installed as a package and used in a run."""

import importlib
import sys
import tomllib

import pytest

from rentl_core import registry
from tests.support.manual import blocks


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    site = tmp_path / "site"
    (info := site / "my_plugin-1.0.dist-info").mkdir(parents=True)
    (site / "my_plugin.py").write_text("\n\n".join(blocks("docs/extending.md", "python")), encoding="utf-8")
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-plugin\nVersion: 1.0\n")
    groups = tomllib.loads(blocks("docs/extending.md", "toml")[0])["project"]["entry-points"]
    sections = (
        f"[{group}]\n{name} = {target}\n" for group, entries in groups.items() for name, target in entries.items()
    )
    (info / "entry_points.txt").write_text("".join(sections))
    monkeypatch.syspath_prepend(site)
    importlib.invalidate_caches()
    registry._entries.cache_clear()
    yield
    sys.modules.pop("my_plugin", None)
    registry._entries.cache_clear()


@pytest.mark.usefixtures("plugin")
def test_a_format_a_dialect_a_check_and_an_agent_are_added_by_entry_point(game, endpoint):
    teams = {"qa": {"agents": []}, "edit": {"agents": ["ellipses"]}}
    game.configure(input_path="game", input_format="keyed", config={"phases": teams})
    game.put("game/menu.lang", "# Menu\ngreet=$name、おはよう……\nquit=終了する\n")
    answers = {"translations": [{"id": 1, "text": "Morning, <1>... Got $"}, {"id": 2, "text": "QUIT GAME"}]}
    endpoint.rewrite = lambda data, request: answers if request.reply_name == "translations" else None

    [english] = game.run().languages

    exported = (game.folder / "out/latest/en/menu.lang").read_text(encoding="utf-8")
    assert exported == "# Menu\ngreet=Morning, $name… Got $$\nquit=QUIT GAME\n"
    assert english.findings_by_check == {"no_shouting": 1}


def test_the_profile_of_the_page_on_agents_works(game, endpoint):
    _, folders, profile, _ = blocks("docs/agents.md", "toml")
    game.put("agents/translate/pirate.toml", profile)
    (game.folder / "prompts").mkdir()
    game.configure(config={**tomllib.loads(folders), "phases": {"translate": {"agents": ["pirate_translator"]}}})
    game.write(["朝だ。"])
    game.run()
    assert any("Translate into English (en). Every character is a pirate." in each.system for each in endpoint.asked)

import re

from rentl_core.config.loading import load_project
from tasks.names import key_of, name_of
from tests.support.projects import make_project


def test_games_with_any_titles_share_a_server(tmp_path):
    titles = ["灯台", "海辺", "My Game", "my-game", "Fate/Zero 100%", "a\\b?"]
    paths = [make_project(tmp_path / str(n), config={"project": {"project_name": t}}) for n, t in enumerate(titles)]
    configs = [load_project(path).config for path in paths]
    keys = {key_of(config, "failed translate pt-BR") for config in configs}
    assert len(keys) == len(titles)
    assert all(re.fullmatch("[a-z0-9-]+", key) for key in keys)
    assert name_of(configs[4], "nightly") == "Fate-Zero 100--nightly"

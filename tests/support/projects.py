"""A project folder for tests."""

from pathlib import Path

import tomlkit

KEY_VARIABLE = "RENTL_TEST_API_KEY"
KEY = "sk-test-0123456789abcdef0123456789"

_AGENTS = {
    "ingest": None,
    "context": "scene_summarizer",
    "pretranslation": "idiom_labeler",
    "translate": "direct_translator",
    "qa": "style_guide_critic",
    "edit": "basic_editor",
    "export": None,
}


def make_project(
    folder,
    *,
    url="http://endpoint.invalid/v1",
    languages=("en",),
    source_language="ja",
    input_path="script.jsonl",
    input_format="jsonl",
    output_format=None,
    disabled=(),
    config=None,
):
    """Writes rentl.toml and .env, but no script, and returns the config's path.

    `config` is merged in deeply, and None in it removes a key. Its key "phases" maps a phase's name to overrides
    of that phase's entry. The default `url` leads nowhere: pass `endpoint.url` to send anything.
    """
    overrides = dict(config or {})
    phase_overrides = overrides.pop("phases", {})
    phases = [
        _merged({"phase": phase}, {"agents": agent and [agent], "enabled": False if phase in disabled else None})
        for phase, agent in _AGENTS.items()
    ]
    settings = {
        "project": {
            "schema_version": {"major": 0, "minor": 1, "patch": 0},
            "project_name": "test",
            "paths": {"input_path": str(input_path)},
            "formats": {"input_format": input_format, "output_format": output_format or input_format},
            "languages": {"source_language": source_language, "target_languages": list(languages)},
        },
        "pipeline": {
            "default_model": {"model_id": "simulated"},
            "phases": [_merged(entry, phase_overrides.get(entry["phase"], {})) for entry in phases],
        },
        "retry": {"backoff_s": 0.01, "max_backoff_s": 0.05},
    }
    if "endpoints" not in overrides:
        settings["endpoint"] = {"provider_name": "local", "base_url": url, "api_key_env": KEY_VARIABLE}
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".env").write_text(f"{KEY_VARIABLE}={KEY}\n", encoding="utf-8")
    path = folder / "rentl.toml"
    path.write_text(tomlkit.dumps(_merged(settings, overrides)), encoding="utf-8")
    return path


def _merged(base, overrides):
    merged = dict(base)
    for key, value in overrides.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = _merged(merged.get(key, {}), value)
        else:
            merged[key] = value
    return merged

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.config.loading import load_project
from rentl_core.redaction import Redactor
from tests.support.projects import KEY, make_project

TOKEN = "abcdefghij0123456789XYZ"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"got sk-{TOKEN}.", "got [REDACTED]."),
        (f"キーはsk-or-v1-{TOKEN}です", "キーは[REDACTED]です"),
        (f"Authorization: Bearer {TOKEN}", "Authorization: Bearer [REDACTED]"),
        (f'{{"api_key": "{TOKEN}"}}', '{"api_key": "[REDACTED]"}'),
        (f"https://host/v1?key={TOKEN}&alt=json", "https://host/v1?key=[REDACTED]&alt=json"),
        ("Incorrect API key provided: sk-abc***xyz. See", "Incorrect API key provided: [REDACTED]. See"),
        ("postgresql://rentl:p@ss@db/rentl", "postgresql://rentl:[REDACTED]@db/rentl"),
    ],
)
def test_anything_shaped_like_a_key_is_hidden(text, expected):
    assert Redactor([])(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "images/backgrounds/school/classroom/afternoon/rainy01",
        "task-translate-the-whole-common-route",
        'api_key_env = "RENTL_OPENROUTER_API_KEY"',
        "monkey = 'a_very_long_name_of_a_sprite'",
        "Well... **bold** at http://localhost:11434/v1",
    ],
)
def test_paths_names_and_prose_are_left_alone(text):
    assert Redactor(["gsk_4f9a8b7c6d5e"])(text) == text


@pytest.mark.parametrize("echo", ["gsk_4f9a8b7c6d5e", "gsk_4f****6d5e", "****6d5e", "gsk_4...d5e"])
def test_a_known_key_is_hidden_even_where_the_provider_masks_it(echo):
    assert Redactor(["gsk_4f9a8b7c6d5e"])(f"Key {echo} is invalid") == "Key [REDACTED] is invalid"


def test_a_placeholder_key_does_not_eat_words():
    assert Redactor(["", "x", "test"])("latest export, key test") == "latest export, key [REDACTED]"


@given(st.text(st.characters(categories=["Ll", "Nd", "Po"]), min_size=8, max_size=40), st.text(max_size=20))
def test_a_secret_never_survives_plain_or_in_json(secret, around):
    redact = Redactor([secret])
    assert secret not in redact(around + secret + around)
    assert json.dumps(secret)[1:-1] not in redact(json.dumps({"A": secret}))


def test_a_project_hides_its_key_and_its_database_password(tmp_path):
    config = load_project(make_project(tmp_path, config={"store": {"url_env": "DB"}})).config
    redact = Redactor.for_project(config, {"RENTL_TEST_API_KEY": KEY[3:], "DB": "postgresql://me:tr%40in-set@db/rentl"})
    assert redact(f"{KEY[3:]} tr@in-set tr%40in-set me") == "[REDACTED] [REDACTED] [REDACTED] me"

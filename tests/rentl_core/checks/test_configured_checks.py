import pytest

from rentl_core.checks.base import CHECKS, Check
from rentl_core.checks.repairs import repair
from rentl_core.checks.suite import CheckSetup, CheckSuite, prepare_checks
from rentl_core.errors import ConfigError, RentlError
from tests.support.fonts import ASCII, font
from tests.support.knowledge import project_with, subject, suite_with


def listed(folder, *checks, enabled=True, tables=None):
    qa = {"parameters": {"deterministic": {"enabled": enabled, "checks": list(checks)}}}
    return CheckSuite(prepare_checks(project_with(folder, config={"phases": {"qa": qa}, "checks": tables or {}})))


def test_a_check_can_be_turned_off_given_a_severity_or_kept_to_a_language(tmp_path):
    suite = suite_with(
        tmp_path,
        languages=("en", "de"),
        whitespace={"enabled": False},
        numbers={"severity": "info"},
        line_length={"max_length": 3, "languages": ["de"]},
    )
    assert [(f.check, f.severity) for f in suite.inspect(subject("5個だ", "6 of them "))] == [("numbers", "info")]
    assert [f.check for f in suite.inspect(subject("はい", "Jawohl", "ja>de"))] == ["line_length"]


def test_the_list_of_rentl_0_1_keeps_its_categories_and_metadata(tmp_path):
    suite = listed(
        tmp_path,
        {"check_name": "line_length", "severity": "minor", "parameters": {"max_length": 4, "count_mode": "bytes"}},
        {"check_name": "unsupported_characters", "severity": "critical", "parameters": {"allowed_ranges": ["Caf"]}},
    )
    length, characters = suite.inspect(subject("喫茶店", "Café"))
    assert (length.category, length.severity) == ("formatting", "minor")
    assert length.metadata == {"actual_length": 5, "max_length": 4, "count_mode": "bytes"}
    assert (characters.category, characters.severity) == ("formatting", "critical")
    assert characters.metadata == {
        "unsupported_count": 1,
        "unsupported_chars": [{"position": 3, "char": "é", "codepoint": "U+00E9"}],
    }


def test_a_table_overrides_the_list_key_by_key(tmp_path):
    entry = {"check_name": "line_length", "severity": "info", "parameters": {"max_length": 2, "count_mode": "bytes"}}
    [finding] = listed(tmp_path, entry, tables={"line_length": {"max_length": 3}}).inspect(subject("はい", "Okay"))
    assert (finding.severity, finding.metadata["max_length"], finding.metadata["count_mode"]) == ("info", 3, "bytes")


def test_a_list_that_is_turned_off_leaves_only_the_checks_with_a_table(tmp_path):
    suite = listed(tmp_path, {"check_name": "whitespace", "severity": "minor"}, enabled=False, tables={"numbers": {}})
    assert [finding.check for finding in suite.inspect(subject("5個だ", "(6 of them "))] == ["numbers"]


@pytest.mark.parametrize(
    ("checks", "told"),
    [
        ({"whitspace": {}}, "Did you mean 'whitespace'?"),
        ({"text_box": {"widht": 40}}, "Did you mean 'width'?"),
        ({"text_box": {"rows": 4}}, "checks.text_box.width"),
        ({"text_box": {"width": 40, "wraps": True}}, "needs rows"),
        ({"line_length": {"max_length": 0}}, "greater than 0"),
        ({"numbers": {"languages": ["fr"]}}, "not a target language"),
        ({"unsupported_characters": {"allowed_ranges": ["U+007E-U+0020"]}}, "lowest first"),
        ({"font_coverage": {"path": "absent.ttf"}}, "absent.ttf, which is not a file"),
        ({"font_coverage": {"path": "rentl.toml"}}, "cannot be read as a font"),
        ({"font_coverage": {"path": "../font.ttf"}}, "outside the workspace"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(tmp_path, checks, told):
    with pytest.raises(RentlError) as raised:
        suite_with(tmp_path, **checks)
    assert told in f"{raised.value} {raised.value.info.problems}"


@pytest.mark.parametrize(
    ("box", "target", "metadata"),
    [
        ({"width": 10}, "<b>1234567890</b>", []),
        ({"width": 10}, "你好你好你好", [{"actual_width": 12, "width": 10}]),
        ({"width": 4}, "Cafe\u0301", []),
        ({"width": 10, "rows": 2}, "a\nb\nc", [{"actual_rows": 3, "rows": 2}]),
        ({"width": 15, "rows": 2, "wraps": True}, "The lighthouse keeper is away.", []),
        ({"width": 13, "rows": 2, "wraps": True}, "The lighthouse keeper is away.", [{"actual_rows": 4, "rows": 2}]),
        ({"width": 4, "rows": 2, "wraps": True}, "你好你好你", [{"actual_rows": 3, "rows": 2}]),
        ({"width": 2, "kinds": ["choice"]}, "Dialogue", []),
    ],
)
def test_the_text_box_counts_cells_and_rows_but_no_markup(tmp_path, box, target, metadata):
    findings = suite_with(tmp_path, text_box=box).inspect(subject("灯台守は留守だ", target))
    assert [finding.metadata for finding in findings if finding.check == "text_box"] == metadata


def test_another_host_checks_each_language_against_its_font_from_the_setup_alone(tmp_path):
    fonts = {"en.ttf": font(ASCII), "fr.ttf": font(f"{ASCII}é"), "extra.ttf": font("♪")}
    checks = {"font_coverage": {"path": "{language}.ttf", "fallbacks": ["extra.ttf"]}}
    sent = prepare_checks(project_with(tmp_path, fonts, languages=("en", "fr"), config={"checks": checks}))
    for name in fonts:
        (tmp_path / name).unlink()
    suite = CheckSuite(CheckSetup.model_validate_json(sent.model_dump_json()))
    assert suite.inspect(subject("喫茶店", "Un\ncafé ♪", "ja>fr")) == []
    [finding] = suite.inspect(subject("喫茶店", "A café ♪"))
    assert finding.message == "The game's font lacks these characters: é (U+00E9)."


def test_punctuation_that_the_font_lacks_is_mended_but_letters_are_not(tmp_path):
    suite = suite_with(tmp_path, {"game.ttf": font(ASCII)}, font_coverage={"path": "game.ttf"})
    assert repair(subject("「喫茶店か……」", "“It’s a café…”"), suite) == '"It\'s a café..."'


def test_the_setup_changes_with_the_settings_and_not_with_their_order(tmp_path):
    def setup(**checks):
        return prepare_checks(project_with(tmp_path, config={"checks": checks})).model_dump_json()

    first = setup(text_box={"width": 40, "rows": 4}, numbers={})
    assert first == setup(numbers={}, text_box={"rows": 4, "width": 40})
    assert first != setup(text_box={"width": 41, "rows": 4})


def test_a_plugin_that_raises_is_named(tmp_path, monkeypatch):
    class Faulty(Check):
        def inspect(self, subject):
            raise KeyError("tone")

    load, names = CHECKS.load, CHECKS.names()
    monkeypatch.setattr(CHECKS, "names", lambda: [*names, "politeness"])
    monkeypatch.setattr(CHECKS, "load", lambda name: Faulty if name == "politeness" else load(name))
    with pytest.raises(ConfigError, match=r"'politeness' failed on line line_1: KeyError.*\[checks.politeness\]"):
        suite_with(tmp_path).inspect(subject("はい", "Yes"))


@pytest.mark.parametrize("name", CHECKS.names())
def test_every_check_is_documented_under_its_id(name):
    check = CHECKS.load(name)
    assert check.id == name
    assert check.__doc__
    assert all(field.description for field in check.Parameters.model_fields.values())

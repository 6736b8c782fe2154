import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.formats.json_spans import parse
from rentl_core.formats.language_files import families
from rentl_core.formats.nested_json import JsonFormat
from rentl_core.formats.nested_json.editing import Editor
from rentl_core.markup.base import BrokenMarkup, markup_for
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract

MENU = """{
  "title": "灯台の朝",
  "greeting": {"morning": "おはようございます、{{name}}さん", "back": "<0>戻る</0> $t(title)"},
  "tips": ["霧に注意", "", 3],
  "fish": "{count, plural, other {#匹釣った}}",
  "logo": "img/logo.png"
}
"""


class TestJson(FormatContract):
    format_class = JsonFormat
    samples = {"menu.json": MENU}


def game(files, *targets, **settings):
    texts = {name: each if isinstance(each, str) else json.dumps(each, indent=2) for name, each in files.items()}
    return Game(JsonFormat, texts, source="en", targets=targets or ("de",), **settings)


def exported(files, language="de", **settings):
    """With `Z` before every line that is not translated yet."""
    read = game(files, language, **settings)
    assert read.script.problems == []
    new = {line.line_id: f"Z{line.text}" for line in read.lines if not line.existing}
    return {file.name: file.data.decode() for file in read.format.write(read.files, language, new).files}


@pytest.mark.parametrize(
    ("names", "language", "written"),
    [
        (["en.json", "fr.json", "package.json"], "de", ["de.json"]),
        (["en/a.json", "en/b.json", "de-DE/a.json", "fr/a.json"], "de", ["de-DE/a.json", "de/b.json"]),
        (["app_en.arb"], "pt-BR", ["app_pt_BR.arb"]),
        (["en-GB.json", "pt-BR.json"], "de", ["de.json"]),
        (["ui.json", "ui.fr.json"], "de", ["ui.de.json"]),
        (["ui.json", "go_to.json"], "de", ["ui.json", "go_to.json"]),
    ],
)
def test_a_language_gets_files_named_like_the_sources(names, language, written):
    assert [*exported(dict.fromkeys(names, '{"a": "Hi"}'), language)] == written


def test_a_folder_without_the_source_language_is_refused():
    (problem,) = game({"fr.json": {"a": "Oui"}, "ja.json": {"a": "はい"}}).script.problems
    assert "source_language" in problem.message


def test_a_languages_own_file_keeps_its_text_and_layout_and_gains_what_it_lacks():
    source = {"a": "One", "b": {"c": "Two", "d": "Three"}, "e": {"f": "Four"}, "g": ["Five", "Six"]}
    own = '{\r\n\t"old": "Alt",\r\n\t"b": {\r\n\t\t"d": "Drei"\r\n\t},\r\n\r\n\t"a": "",\r\n\t"g": ["F\\u00fcnf"]\r\n}'
    assert exported({"en.json": source, "de.json": own})["de.json"].replace("\r\n", "\n") == (
        '{\n\t"old": "Alt",\n\t"b": {\n\t\t"c": "ZTwo",\n\t\t"d": "Drei"\n\t},\n\t"e": {\n\t\t"f": "ZFour"\n\t},\n\n'
        '\t"a": "ZOne",\n\t"g": ["F\\u00fcnf",\n\t\t"ZSix"]\n}'
    )


def test_a_copy_of_the_source_is_not_a_persons_work():
    source = {"a": "One", "b": "Two", "c": "Three"}
    read = game({"en.json": source, "de.json": source | {"c": "Drei"}})
    assert [line.existing for line in read.lines] == [None, None, {"de": "Drei"}]


COINS = {"coin_one": "A coin", "coin_other": "{{count}} coins", "friend_other": "Friend"}


@pytest.mark.parametrize(
    ("source", "language", "expected"),
    [
        (COINS, "de", {"coin_one": "A coin", "coin_other": "{{count}} coins", "friend_other": "Friend"}),
        (COINS, "ja", {"coin_other": "{{count}} coins", "friend_other": "Friend"}),
        (
            COINS,
            "ru",
            {f"coin_{form}": "{{count}} coins" for form in ("one", "few", "many", "other")}
            | {"friend_other": "Friend"},
        ),
        (
            COINS,
            "es",
            {
                "coin_one": "A coin",
                "coin_many": "{{count}} coins",
                "coin_other": "{{count}} coins",
                "friend_other": "Friend",
            },
        ),
        ({"a_zero": "None", "a_other": "Some"}, "ja", {"a_zero": "None", "a_other": "Some"}),
        ({"a_ordinal_one": "{{count}}st", "a_ordinal_other": "{{count}}th"}, "de", {"a_ordinal_other": "{{count}}th"}),
        (
            {"one": "A coin", "other": "%{count} coins"},
            "cs",
            {"one": "A coin"} | dict.fromkeys(("few", "many", "other"), "%{count} coins"),
        ),
        (
            {"a": "{{count}} coin", "a_plural": "{{count}} coins"},
            "ru",
            {"a_0": "{{count}} coin", "a_1": "{{count}} coins", "a_2": "{{count}} coins"},
        ),
    ],
)
def test_plurals_get_the_languages_keys(source, language, expected):
    (text,) = exported({"en.json": source}, language).values()
    assert [*json.loads(text).items()] == [(key, f"Z{value}") for key, value in expected.items()]


def test_each_form_is_told_its_numbers_and_a_single_one_may_be_spelt_out():
    lines = game({"en.json": COINS}, "ar", "ja").lines
    two = next(line for line in lines if "coin_two" in line.line_id)
    assert (two.note, two.only_languages) == ("Plural form for count = 2 only.", ("ar",))
    assert markup_for(two.markup).faults(two.text, "عملتان") == []


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a_en.arb",
            {"@@locale": "en", "a": "Hi", "@a": {"description": "Warm"}},
            {"@@locale": "de", "a": "ZHi", "@a": {"description": "Warm"}},
        ),
        (
            "en/messages.json",
            {"a": {"message": "Hi", "description": "Warm"}},
            {"a": {"message": "ZHi", "description": "Warm"}},
        ),
        (
            "en.json",
            {"a": {"defaultMessage": "Hi", "description": "Warm"}},
            {"a": {"defaultMessage": "ZHi", "description": "Warm"}},
        ),
    ],
)
def test_a_description_is_a_note(name, source, expected):
    assert [line.note for line in game({name: source}).lines] == ["Warm"]
    assert [*map(json.loads, exported({name: source}).values())] == [expected]


def test_the_top_level_may_name_languages():
    assert json.loads(exported({"en.json": {"en": {"a": "Hi"}}})["de.json"]) == {"de": {"a": "ZHi"}}
    both = {"en": {"a": "Hi", "b": "Go"}, "fr": {"a": "Salut"}}
    assert json.loads(exported({"all.json": both})["all.json"]) == both | {"de": {"a": "ZHi", "b": "ZGo"}}
    assert json.loads(exported({"all.json": both}, "fr")["all.json"])["fr"] == {"a": "Salut", "b": "ZGo"}


def test_what_is_no_text_is_listed():
    read = game(
        {"en.json": {"a.b": "Hi", "a": {"b": "Go", "icon": "star"}, "url": "https://example.org"}},
        options={"skip": [r"\.icon$"]},
    )
    assert (len({line.line_id for line in read.lines}), read.skipped) == (2, ["star", "https://example.org"])


def test_placeholders_are_masked_and_numbered_tags_must_nest():
    markup = markup_for("i18next")
    masked = markup.mask('<1>Hi</1> {{- name}}, {{n, number(minimumFractionDigits: 2)}} $t(a.b, {"count": 2}) {x}')
    assert masked.text == "<1>Hi<2> <3>, <4> <5> <6>"
    assert markup.restore("<1>a<2><3><4><5> l'<6>", masked).endswith("l’{x}")
    with pytest.raises(BrokenMarkup):
        markup.restore("<2>a<1><3><4><5><6>", masked)


VALUES = st.recursive(
    st.text('a\n"é', max_size=2) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc,"), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES, st.sampled_from([None, 1, "\t"]))
def test_any_value_written_over_any_other_reads_back(old, new, indent):
    assert json.loads(Editor(parse(json.dumps(old, indent=indent), "a"), "ascii").text_with(new)) == new


def test_a_region_is_no_language_of_its_own():
    (family,), _ = families(["pt-BR.json", "en.json"], "pt-BR")
    assert (family.source, family.name_in("de")) == ("pt-BR.json", "de.json")


def test_only_files_named_by_language_are_detected(tmp_path):
    def put(name, value):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(value))

    put("package.json", {"name": "game"})
    put("node_modules/x/locales/en.json", {"a": "Hi"})
    put("data/en.json", {"speed": 3})
    assert JsonFormat.detect(tmp_path) is None
    put("public/locales/en/menu.json", {"a": "Hi"})
    assert JsonFormat.detect(tmp_path) == tmp_path / "public/locales"

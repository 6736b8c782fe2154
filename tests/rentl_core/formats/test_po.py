import gettext
import io
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.formats.base import SourceFile
from rentl_core.formats.po import PoFormat
from rentl_core.markup.base import BrokenMarkup, markup_for
from rentl_schemas.config.project import FormatsConfig
from tests.support.format_contract import HOSTILE, FormatContract
from tests.support.programs import require_program

RUSSIAN_RULE = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
TWO_FORMS = "nplurals=2; plural=(n != 1);"


def header(language, rule=TWO_FORMS, charset="UTF-8"):
    return (
        f'msgid ""\nmsgstr ""\n"Project-Id-Version: Lighthouse\\n"\n"Language: {language}\\n"\n'
        f'"Content-Type: text/plain; charset={charset}\\n"\n"Plural-Forms: {rule}\\n"\n\n'
    )


ENTRIES = r"""#. On the title screen
#: ui/title.gd:4
msgctxt "verb"
msgid "Open"
msgstr ""

msgctxt "state"
msgid "Open"
msgstr ""

#, c-format
msgid "%s found %d%% of <b>it</b>"
msgstr ""

#, python-format
msgid "Hello, %(name)s"
msgstr ""

#, python-brace-format
msgid "{who} has {0:>3} and {{braces}}"
msgstr ""

#, java-format
msgid "It''s {0}"
msgstr ""

#, qt-format
msgid "Page %1 of %2"
msgstr ""

msgid ""
"\nThe \"lamp\"\n"
"is out.\n"
msgstr ""

#, c-format
msgid "One coin"
msgid_plural "%d coins"
msgstr[0] ""
msgstr[1] ""

#, python-format
msgid "One key"
msgid_plural "%d keys"
msgstr[0] ""
msgstr[1] ""
"""
TEMPLATE = "#, fuzzy\n" + header("", "nplurals=INTEGER; plural=EXPRESSION;", "CHARSET") + ENTRIES


def po(*languages, **settings):
    return PoFormat(FormatsConfig(input_format="po", output_format="po", **settings), "en", languages)


def files(**named):
    return [SourceFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in named.items()]


def one(text, name="ui.po"):
    return files(**{name: text})


def translate(given, language, answer=lambda text: f"Zz {text}", **settings):
    reader = po(language, **settings)
    script = reader.read(given)
    assert script.problems == []
    translations = {}
    for line in script.lines:
        markup = markup_for(line.markup)
        masked = markup.mask(line.text)
        translations[line.line_id] = (line.existing or {}).get(language) or markup.restore(answer(masked.text), masked)
    written = reader.write(given, language, translations)
    assert written.problems == []
    return {file.name: file.data for file in written.files}


def compiled(data):
    """The catalogue as a game would see it."""
    command = [require_program("msgfmt"), "--check", "-o", "-", "-"]
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return gettext.GNUTranslations(io.BytesIO(done.stdout))


class TestPo(FormatContract):
    format_class = PoFormat
    samples = {"ui.po": header("de") + ENTRIES + '\nmsgid "灯台"\nmsgstr ""\n\n#~ msgid "Gone"\n#~ msgstr "Weg"\n'}
    has_place_for_translations = True

    def saved(self, text, encoding, newline):
        return super().saved(text.replace("UTF-8", "CP932") if encoding == "cp932" else text, encoding, newline)


@pytest.mark.parametrize("hostile", HOSTILE)
def test_msgfmt_accepts_whatever_a_model_says(hostile):
    (data,) = translate(one(TEMPLATE, "ui.pot"), "ru", lambda text: f"{hostile} {text} {hostile}").values()
    assert compiled(data).pgettext("verb", "Open") == f"{hostile} Open {hostile}"


@pytest.mark.parametrize(("language", "count"), [("ja", 1), ("fr", 2), ("pt-BR", 2), ("pl", 3), ("ar", 6)])
def test_a_template_becomes_a_catalogue_with_the_languages_plural_forms(language, count):
    data = translate(one(TEMPLATE, "ui.pot"), language)["ui.po"]
    info = compiled(data).info()
    assert (info["language"], info["project-id-version"]) == (language.replace("-", "_"), "Lighthouse")
    assert info["plural-forms"].startswith(f"nplurals={count};")
    assert data.count(b"msgstr[") == 2 * count
    assert b"fuzzy" not in data


def test_a_form_that_serves_more_than_one_says_the_number():
    forms = [line for line in po("de", "ru", "fr").read(one(TEMPLATE, "ui.pot")).lines if "coin" in line.text]
    assert [(*line.only_languages, line.text, line.note) for line in forms] == [
        ("de", "One coin", "Plural form for n = 1 only."),
        ("de", "%d coins", "Plural form for n = 0, 2, 3, 4, 5, 6 and so on."),
        ("ru", "%d coins", "Plural form for n = 1, 21, 31, 41, 51, 61 and so on."),
        ("ru", "%d coins", "Plural form for n = 2, 3, 4, 22, 23, 24 and so on."),
        ("ru", "%d coins", "Plural form for n = 0, 5, 6, 7, 8, 9 and so on."),
        ("fr", "%d coins", "Plural form for n = 0, 1 only."),
        ("fr", "%d coins", "Plural form for n = 2, 3, 4, 5, 6, 7 and so on."),
    ]
    assert compiled(translate(one(TEMPLATE, "ui.pot"), "de")["ui.po"]).ngettext("One coin", "", 1) == "Zz One coin"


def test_the_headers_plural_rule_wins_over_the_usual_one():
    data = translate(one(header("de", "nplurals=1; plural=0;") + ENTRIES), "de")["ui.po"]
    assert b"msgstr[1]" not in data
    assert compiled(data).ngettext("One coin", "", 1) == "Zz %d coins"


def test_a_plural_form_without_a_translation_shows_its_source_text():
    given = one(header("de") + ENTRIES)
    singular = next(line for line in po("de").read(given).lines if line.text == "One coin")
    game = compiled(po("de").write(given, "de", {singular.line_id: "Eine Münze"}).files[0].data)
    assert [game.ngettext("One coin", "", n) for n in (1, 2)] == ["Eine Münze", "%d coins"]


def test_contexts_and_notes_keep_equal_strings_apart():
    lines = po("de").read(one(header("de") + ENTRIES)).lines[:2]
    assert [line.note for line in lines] == ["Context: verb\nOn the title screen", "Context: state"]
    both = 'msgid "A"\nmsgstr ""\n\nmsgctxt ""\nmsgid "A"\nmsgstr ""\n'
    assert len({line.line_id for line in po("de").read(one(both)).lines}) == 2


def test_a_fuzzy_entry_is_translated_again_and_becomes_visible():
    entry = '# keep\n#, fuzzy, c-format\n#| msgid "Old %s"\nmsgid "New %s"\nmsgstr "Alt %s"\n'
    data = translate(one(header("de") + entry), "de")["ui.po"]
    assert data.decode() == header("de") + '# keep\n#, c-format\nmsgid "New %s"\nmsgstr "Zz New %s"\n'


def test_human_work_and_obsolete_entries_stay_byte_for_byte():
    text = header("de") + 'msgid "Yes"\nmsgstr  "J" "a"\n\n#, fuzzy\n#~ msgid "Gone"\n#~ msgstr "Weg"\n'
    assert translate(one(text), "de") == {"ui.po": text.encode()}
    assert [(s.text, s.reason) for s in po("de").read(one(text)).skipped] == [("Gone", "obsolete entry")]


def test_another_languages_text_never_reaches_the_export():
    text = header("ru", RUSSIAN_RULE, "KOI8-R") + (
        '# проверено\nmsgid "Yes"\nmsgstr "Да"\n\nmsgid "No"\nmsgstr "Нет"\n\n#~ msgid "Gone"\n#~ msgstr "Нету"\n'
    )
    given = one(text.encode("koi8-r"), "ru.po")
    yes, _ = po("de", "ru").read(given).lines
    assert yes.existing == {"ru": "Да"}
    (file,) = po("de", "ru").write(given, "de", {yes.line_id: "Jä"}).files
    game = compiled(file.data)
    assert (file.name, game.gettext("Yes"), game.gettext("No"), game.info()["language"]) == ("de.po", "Jä", "No", "de")
    assert file.data.replace("ä".encode(), b"").isascii()


@pytest.mark.parametrize(
    ("template", "pattern"),
    [
        ("game.pot", "{}.po"),
        ("game.pot", "game_{}.po"),
        ("game.pot", "{}/LC_MESSAGES/game.po"),
        ("templates/game.pot", "locale/{}/game.po"),
    ],
)
def test_a_folder_of_languages_is_one_catalogue(template, pattern):
    given = files(
        **{
            template: 'msgid "Yes"\nmsgstr ""\n\n#. A note\nmsgid "New"\nmsgstr ""\n',
            pattern.format("de"): header("de_DE") + 'msgid "Yes"\nmsgstr "Ja"\n\nmsgid "Old"\nmsgstr "Alt"',
            pattern.format("pt_BR"): header("pt_BR") + 'msgid "Yes"\nmsgstr "Sim"\n',
        }
    )
    assert [(line.text, line.existing, line.only_languages) for line in po("de", "fr").read(given).lines] == [
        ("Yes", {"de": "Ja"}, None),
        ("Old", {"de": "Alt"}, ("de",)),
        ("New", None, None),
    ]
    for language, code, yes in [("de", "de", "Ja"), ("zh-Hans", "zh_CN", "Zz Yes"), ("pt-PT", "pt_PT", "Zz Yes")]:
        ((name, data),) = translate(given, language).items()
        game = compiled(data)
        assert (name, game.gettext("Yes"), game.gettext("New")) == (pattern.format(code), yes, "Zz New")


def test_keys_take_their_text_from_the_source_languages_file():
    given = one(header("en") + 'msgid "MENU_START"\nmsgstr "Set sail"\n', "en.po")
    assert compiled(translate(given, "de")["de.po"]).gettext("MENU_START") == "Zz Set sail"


def test_the_declared_charset_reads_text_and_octal_escapes():
    text = header("de", charset="ISO-8859-15") + 'msgid "5 € \\374"\nmsgstr ""\n'
    (line,) = po("de").read(one(text.encode("iso8859-15"))).lines
    assert (line.text, line.encoding) == ("5 € ü", "iso8859-15")


def test_another_output_encoding_is_declared_in_the_header():
    text = header("de", charset="ISO-8859-1") + 'msgid "Café"\nmsgstr ""\n'
    data = translate(one(text.encode("latin-1")), "de", lambda _: "“Café”", output_encoding="utf-8")["ui.po"]
    assert compiled(data).gettext("Café") == "“Café”"


@pytest.mark.parametrize(
    ("flag", "source", "target", "is_written"),
    [
        ("c", "%s has %d", "%2$d bei %1$s", True),
        ("c", "%s has %d", "%d bei %s", False),
        ("c", "<a href='%s'>%d</a>", "%d<a href='%s'></a>", False),
        ("c", "%s has %d", "%1$s hat %d", False),
        ("c", "Done", "100%", False),
        ("python", "%s has %d", "%2$d bei %1$s", False),
        ("python-brace", "{a}", "{a} }", False),
        ("sh", "Hello $USER", "Hallo $USER", True),
        ("sh", "Hello $USER", "Hallo $NUTZER", False),
        ("lisp", "~A has ~D", "~D bei ~A", False),
        ("no-c", "50% done", "50 % fertig", True),
        ("no-c", "Done", "nul\0", False),
    ],
)
def test_a_correction_that_would_break_the_game_is_left_out_and_reported(flag, source, target, is_written):
    given = one(header("de") + f'#, {flag}-format\nmsgid "{source}"\nmsgstr ""\n\nmsgid "A"\nmsgstr "B"\n')
    line = po("de").read(given).lines[0]
    written = po("de").write(given, "de", {line.line_id: target})
    assert compiled(written.files[0].data).gettext(source) == (target if is_written else source)
    assert [problem.row for problem in written.problems] == ([] if is_written else [9])
    assert not (is_written and markup_for(line.markup).faults(source, target))


def test_edge_newlines_follow_the_source():
    given = one(header("de") + 'msgid "\\nA\\n"\nmsgstr ""\n\nmsgid "B"\nmsgstr ""\n')
    first, second = po("de").read(given).lines
    game = compiled(po("de").write(given, "de", {first.line_id: "X", second.line_id: "\nY\n"}).files[0].data)
    assert (game.gettext("\nA\n"), game.gettext("B")) == ("\nX\n", "Y")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\4")))
def test_any_text_reads_back_exactly(text):
    given = one(header("de") + 'msgid "A"\nmsgstr ""\n')
    (line,) = po("de").read(given).lines
    written = po("de").write(given, "de", {line.line_id: f"a{text}z"})
    assert po("de").read(written.files).lines[0].existing == {"de": f"a{text}z"}


@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        ('msgid "A"\nmsgstr "B\n', 2, "quote"),
        ('msgid "A"\n\nmsgid "B"\nmsgstr ""\n', 3, "msgid cannot come after msgid"),
        ('msgid "A"\nmsgstr ""\n\nmsgid "B"\n', 4, "cut off"),
        ('msgid "A"\nmsgid_plural "B"\nmsgstr[1] ""\n', 3, "msgstr[1]"),
        ('msgid "A"\nmsgstr ""\nmsgid "A"\nmsgstr ""\n', 3, "msguniq"),
        ('msgid "A"\nmsgstr "B"\n', None, "which language"),
        (header("de", "nplurals=2; plural=n;"), 1, "Plural-Forms"),
        (header("de", "nplurals=2; plural=open(n);"), 1, "Plural-Forms"),
    ],
)
def test_a_bad_file_is_reported_with_its_line(text, row, words):
    (problem,) = po("de").read(one(text)).problems
    assert (problem.file, problem.row) == ("ui.po", row)
    assert words in problem.message


def test_init_finds_the_games_catalogues(tmp_path):
    assert PoFormat.detect(tmp_path) is None
    for name in ("locale/de/game.po", "locale/game.pot", "addons/tool/de.po"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("")
    assert PoFormat.detect(tmp_path) == tmp_path / "locale"
    assert PoFormat.detect(tmp_path / "locale/game.pot") == tmp_path / "locale/game.pot"


def swapped(text):
    return "<2> schlug <1>"


@pytest.mark.parametrize(
    ("kind", "source", "written"),
    [
        ("c", "%s lost to %s", "%2$s schlug %1$s"),
        ("c", "%d lost to %-8s", "%2$-8s schlug %1$d"),
        ("php", "%s lost to %s", "%2$s schlug %1$s"),
        ("python-brace", "{} lost to {:>8}", "{1:>8} schlug {0}"),
    ],
)
def test_arguments_that_change_places_are_numbered(kind, source, written):
    given = one(header("de") + f'#, {kind}-format\nmsgid "{source}"\nmsgstr ""\n')
    assert compiled(translate(given, "de", swapped)["ui.po"]).gettext(source) == written
    markup = markup_for(po("de").read(given).lines[0].markup)
    assert markup.mask_like(written, markup.mask(source)) == "<2> schlug <1>"


@pytest.mark.parametrize(
    ("flags", "source"),
    [("#, python-format", "%s lost to %s"), ("", "%s lost to %s"), ("#, c-format", "%*d lost to %s")],
)
def test_arguments_that_cannot_be_numbered_keep_their_places(flags, source):
    with pytest.raises(BrokenMarkup, match="Keep this order"):
        translate(one(header("de") + f'{flags}\nmsgid "{source}"\nmsgstr ""\n'), "de", swapped)


def plural(kind, one_form, many):
    return one(
        header("", "nplurals=INTEGER;") + f'#, {kind}\nmsgid "{one_form}"\nmsgid_plural "{many}"\nmsgstr[0] ""\n',
        "ui.pot",
    )


@pytest.mark.parametrize(
    ("kind", "source", "few", "spelt_out"),
    [
        ("c-format", "%d coins", "%d عملات", "عملتان"),
        ("c-format", "%s has %d coins", "%s: %d", "%s: عملتان"),
        ("python-format", "%(who)s has %(count)d coins", "%(count)d %(who)s", "عملتان %(who)s"),
        ("python-brace-format", "{n} coins", "{n} عملات", "عملتان"),
    ],
)
def test_a_form_for_one_number_may_spell_it_out(kind, source, few, spelt_out):
    given = plural(kind, source.removesuffix("s"), source)
    found = po("ar").read(given).lines
    assert [not markup_for(line.markup).faults(line.text, spelt_out) for line in found] == [True] * 3 + [False] * 3
    written = po("ar").write(given, "ar", {line.line_id: spelt_out if n < 3 else few for n, line in enumerate(found)})
    assert written.problems == []
    assert compiled(written.files[0].data).ngettext(source.removesuffix("s"), source, 2) == spelt_out


@pytest.mark.parametrize(
    ("kind", "source", "target"),
    [("python-format", "%d coins", "عملتان"), ("no-wrap", "%d coins", "عملتان"), ("c-format", "%d coins of %s", "%s")],
)
def test_a_number_stays_where_the_game_would_miss_it(kind, source, target):
    line = po("ar").read(plural(kind, source, source)).lines[2]
    assert markup_for(line.markup).faults(line.text, target)


def test_a_person_may_put_the_number_into_a_singular_that_spells_it_out():
    line = po("de").read(plural("c-format", "One coin", "%d coins")).lines[0]
    assert (line.text, markup_for(line.markup).faults(line.text, "%d Münze")) == ("One coin", [])


def test_each_domain_is_a_catalogue_of_its_own(tmp_path):
    entry = 'msgid "Open"\nmsgstr ""\n\n'
    template = f'domain "ui"\n{header("")}{entry}domain "story"\n{header("")}{entry}'
    own = f'domain "story"\n{header("de")}msgid "Open"\nmsgstr "Offen"\n'
    for held, story in [
        (one(template, "de.pot"), "Zz Open"),
        (files(**{"ui.pot": template, "ui.de.po": own}), "Offen"),
    ]:
        (data,) = translate(held, "de").values()
        subprocess.run([require_program("msgfmt"), "-"], input=data, cwd=tmp_path, check=True)
        found = [
            gettext.GNUTranslations(io.BytesIO((tmp_path / f"{name}.mo").read_bytes())) for name in ("ui", "story")
        ]
        assert [catalogue.gettext("Open") for catalogue in found] == ["Zz Open", story]


@given(st.sets(st.integers(0, 47), max_size=3))
def test_a_backslash_joins_rows_anywhere(places):
    entry = 'msgid "The lamp"\nmsgstr ""\n\nmsgid "Up"\nmsgstr ""\n'
    text = header("de") + "".join("\\\n" * (place in places) + each for place, each in enumerate(entry))
    assert [line.text for line in po("de").read(one(text)).lines] == ["The lamp", "Up"]
    assert compiled(translate(one(text), "de")["ui.po"]).gettext("Up") == "Zz Up"


def test_a_comment_may_end_in_a_backslash():
    (line,) = po("de").read(one(header("de") + '#. In C:\\\n#. One \\\nword\nmsgid "Up"\nmsgstr ""\n')).lines
    assert line.note == "In C:\\\nOne word"


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("java", "Got {0,choice,0#no files|1#one file|1<{0} files}."),
        ("python-brace", "Got {n, plural, one {# file} other {# files}}."),
    ],
)
def test_the_branches_of_a_flagged_entrys_choice_are_translated(kind, source):
    given = one(header("de") + f'#, {kind}-format\nmsgid "{source}"\nmsgstr ""\n')
    written = translate(given, "de", lambda text: text.replace("file", "Akte"))["ui.po"]
    assert f'msgstr "{source.replace("file", "Akte")}"'.encode() in written

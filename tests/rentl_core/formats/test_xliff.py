import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from rentl_core.checks.base import Subject
from rentl_core.checks.markup import MarkupCheck
from rentl_core.formats.base import SourceFile
from rentl_core.formats.xliff import XliffFormat
from rentl_core.markup.base import BrokenMarkup, markup_for
from rentl_schemas.config.project import FormatsConfig
from tests.support.format_contract import FormatContract


def version_1(body, language="de", prologue='<?xml version="1.0" encoding="UTF-8"?>\n'):
    return (
        f'{prologue}<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file original="menu" source-language="en" target-language="{language}"><body>\n'
        f"{body}\n</body></file></xliff>"
    )


def version_2(body, language="de"):
    return (
        f'<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en" trgLang="{language}">\n'
        f'<x:file id="f1">\n{body}\n</x:file></x:xliff>'
    )


def unit(source, rest="", attributes='id="1"'):
    return f"<trans-unit {attributes}><source>{source}</source>{rest}</trans-unit>"


UNITS_1 = """<!-- A comment -->
<trans-unit id="a" resname="gate" maxwidth="12" size-unit="char" xmlns:tool="urn:tool" tool:rank='a>b'>
  <source xml:space="preserve">灯台 &amp; <g id="1">gate</g><x id="2"/> %s &lt;b&gt;now&lt;/b&gt;</source>
  <note>Shouted</note>
  <alt-trans><target>Vorschlag</target></alt-trans>
</trans-unit>
<group translate="no">
  <trans-unit id="b"><source>DEBUG</source></trans-unit>
  <trans-unit id="c" translate="yes" maxwidth="200"><source><![CDATA[Salt & <oil>]]></source><target/></trans-unit>
</group>
<trans-unit id="d">
  <source><bpt id="1">&lt;i></bpt>Run<ept id="1">&lt;/i></ept>, <ph id="2">{who}</ph>
to <mrk mtype="protected">Port <mrk mtype="x-a">Vell</mrk></mrk></source>
</trans-unit>"""
UNITS_2 = """<x:unit id="u" name="door"><x:notes><x:note>Polite</x:note></x:notes>
  <x:originalData><x:data id="d1">[who]</x:data></x:originalData>
  <x:segment><x:source>Come <x:pc id="1">in</x:pc>, <x:ph id="2" dataRef="d1"/>.</x:source></x:segment>
  <x:ignorable><x:source> </x:source></x:ignorable>
  <x:segment><x:source><x:sc id="3"/>Sit<x:ec startRef="3"/> down.</x:source></x:segment>
</x:unit>"""


def xliff(*languages, **settings):
    return XliffFormat(FormatsConfig(input_format="xliff", output_format="xliff", **settings), "en", languages)


def one(text, name="ui.xlf"):
    return [SourceFile(name, text if isinstance(text, bytes) else text.encode())]


def lines(text):
    script = xliff("de").read(one(text))
    assert script.problems == []
    return script.lines


def write(text, *translations, language="de", **settings):
    writer = xliff(language, **settings)
    ids = [line.line_id for line in writer.read(one(text)).lines]
    written = writer.write(one(text), language, dict(zip(ids, translations, strict=False)))
    etree.fromstring(written.files[0].data)
    return written.files[0].data, written.problems


def targets(data):
    return ["".join(target.itertext()) for target in etree.fromstring(data).iter("{*}target")]


class TestXliff(FormatContract):
    format_class = XliffFormat
    samples = {"one.xlf": version_1(UNITS_1), "two.xliff": version_2(UNITS_2)}
    has_place_for_translations = True

    def saved(self, text, encoding, newline):
        declared = {"cp932": "Shift_JIS", "utf-16": "UTF-16"}.get(encoding, "UTF-8")
        return super().saved(text.replace("UTF-8", declared), encoding, newline)

    def assert_reads_back(self, files, addition):
        translations, written = super().assert_reads_back(files, addition)
        for file in written:
            etree.fromstring(file.data)
        return translations, written


def test_models_see_prose_and_masks_and_never_xml():
    found = lines(version_1(UNITS_1)) + lines(version_2(UNITS_2))
    assert [markup_for(line.markup).mask(line.text).text for line in found] == [
        "灯台 & <1>gate<2><3> <4> <5>now<6>",
        "Salt & <1>",
        "<1>Run<2>, <3>\nto <4>",
        "Come <1>in<2>, <3>.",
        "<1>Sit<2> down.",
    ]


@pytest.mark.parametrize("answer", ["<2>Lauf<1>, <3> <4>", "<1>Lauf<2> <4>", '<1>Lauf<2> <3> <4> <x id="9"/>'])
def test_an_answer_that_breaks_inline_elements_is_refused(answer):
    line = lines(version_1(UNITS_1))[2]
    markup = markup_for(line.markup)
    with pytest.raises(BrokenMarkup):
        markup.restore(answer, markup.mask(line.text))


def test_a_person_may_number_printf_arguments():
    markup = markup_for(lines(version_1(unit("%@ has %d")))[0].markup)
    assert markup.faults("%@ has %d", "%2$d bei %1$@") == markup.faults("%1$@ has %2$d", "%@ hat %d") == []
    assert markup.faults("%@ has %d", "%1$d bei %2$@")


def test_notes_limits_and_locks_are_read():
    script = xliff("de").read(one(version_1(UNITS_1)))
    assert [(line.note, line.max_length, line.existing) for line in script.lines[:2]] == [
        ("Key: gate\nShouted", 12, None),
        (None, None, None),
    ]
    assert [(text.text, text.reason) for text in script.skipped] == [("DEBUG", 'marked translate="no"')]
    assert lines(version_2(UNITS_2))[1].note == "Key: door\nPolite"


def test_a_target_is_added_after_its_source_and_nothing_else_changes():
    source = '\n  <source xml:space="preserve">é <g id="1">b</g></source>'
    data, _ = write(version_1(f'<trans-unit id="1">{source}<note>n</note></trans-unit>'), '<g id="1">B</g> < é')
    target = '\n  <target xml:space="preserve" state="translated"><g id="1">B</g> &lt; é</target>'
    assert data.decode() == version_1(f'<trans-unit id="1">{source}{target}<note>n</note></trans-unit>')


def test_version_2_keeps_its_prefix_and_states_each_segment():
    data, _ = write(version_2(UNITS_2), '<x:ph id="2" dataRef="d1"/>, <x:pc id="1">herein</x:pc>\x1b')
    assert b'</x:source><x:target><x:ph id="2" dataRef="d1"/>, <x:pc id="1">herein</x:pc><x:cp hex="001B"/>' in data
    assert [segment.get("state") for segment in etree.fromstring(data).iter("{*}segment")] == ["translated", None]


def test_segment_marks_come_back_in_the_target():
    marked = '<mrk mtype="seg" mid="1">Hi.</mrk> <mrk mtype="seg" mid="2">Go.</mrk>'
    text = version_1(unit("Hi. Go.", f"<seg-source>{marked}</seg-source>"))
    assert lines(text)[0].text == marked
    assert f'</seg-source><target state="translated">{marked}</target>'.encode() in write(text, marked)[0]


@pytest.mark.parametrize(
    ("target", "existing"),
    [
        ("<target>Ja <x id='1' /></target>", 'Ja <x id="1"/>'),
        ('<target state="needs-review-translation">Ja <x id="1"/></target>', 'Ja <x id="1"/>'),
        ('<target state="needs-translation">Alt</target>', None),
        ('<target>Yes <x id="1"/></target>', None),
        ("<target> </target>", None),
    ],
)
def test_only_finished_targets_are_human_work(target, existing):
    text = version_1(unit('Yes <x id="1"/>', target))
    assert lines(text)[0].existing == (existing and {"de": existing})
    assert write(text, existing or "")[0] == text.encode()


def test_a_new_translation_is_not_passed_off_as_approved():
    text = version_1(unit("Yes", '<target state="final">Ja</target>', 'id="1" approved="yes"'))
    assert write(text, "Jawohl")[0].decode() == version_1(unit("Yes", '<target state="translated">Jawohl</target>'))


def test_another_languages_text_never_reaches_the_export():
    first = unit("Yes", '<target xml:lang="ja">はい</target><alt-trans><target>ええ</target></alt-trans>')
    text = version_1(first + unit("No", "<target>いいえ</target>", 'id="2"'), "ja")
    expected = unit("Yes", '<target state="translated">Ja</target>') + unit("No", "", 'id="2"')
    assert write(text, "Ja")[0].decode() == version_1(expected)


def test_each_languages_export_holds_its_own_file():
    given = [
        *one(version_1(unit("Yes", "<target>はい</target>"), "ja"), "ja.xliff"),
        *one(version_1(unit("Yes", "<target>Oui</target>"), "fr"), "fr.xliff"),
    ]
    reader = xliff("ja", "de")
    (line,) = reader.read(given).lines
    assert line.existing == {"ja": "はい"}
    assert reader.write(given, "ja", {line.line_id: "はい"}).files == given[:1]
    (german,) = reader.write(given, "de", {line.line_id: "Ja"}).files
    assert (german.name, targets(german.data)) == ("de.xliff", ["Ja"])


@pytest.mark.parametrize("translation", ['</g>A<g id="1">', "A", '<g id="1">\x07</g>', '<g id="1">\ud800</g>'])
def test_a_translation_that_xml_cannot_hold_is_left_out_and_reported(translation):
    text = version_1(unit('<g id="1">A</g>'))
    data, problems = write(text, translation)
    assert (data, [problem.row for problem in problems]) == (text.encode(), [4])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "cp932"])
def test_another_output_encoding_is_declared(encoding):
    assert targets(write(version_1(unit("Yes")), "é 灯", output_encoding=encoding)[0]) == ["é 灯"]


@given(st.text(st.characters(codec="utf-8")))
def test_any_text_reads_back_exactly(text):
    data, _ = write(version_2('<x:unit id="1"><x:segment><x:source>A</x:source></x:segment></x:unit>'), f"z{text}")
    assert lines(data)[0].existing == {"de": f"z{text}"}


def test_entities_are_never_loaded(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text('<!ENTITY e "private">')
    for doctype in (f'[<!ENTITY e SYSTEM "{private.as_uri()}">]', '[<!ENTITY e "x">]', f'SYSTEM "{private.as_uri()}"'):
        script = xliff("de").read(one(version_1(unit("&e;"), prologue=f"<!DOCTYPE xliff {doctype}>")))
        assert script.lines == []
        assert "never loads" in script.problems[0].message


@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        (version_1(unit("A & B")), 4, "&amp;"),
        (version_1("<group>" * 200 + "</group>" * 200), 4, "nested"),
        (version_1('<trans-unit id="1"/>'), 4, "no <source>"),
        (version_1('</body></file><file target-language="fr"><body>'), None, "de, fr"),
        ("\n<resources/>", 2, "not XLIFF"),
    ],
)
def test_a_bad_file_is_reported_with_its_line(text, row, words):
    (problem,) = xliff("de").read(one(text)).problems
    assert (problem.file, problem.row) == ("ui.xlf", row)
    assert words in problem.message


def brought_up_to_date(game, own):
    given = [*one(game, "en.xlf"), *one(own, "de.xlf")]
    script = xliff("de").read(given)
    new = {line.line_id: f"Z {line.text}" for line in script.lines if not line.existing and not line.earlier}
    (written,) = xliff("de").write(given, "de", new or {"none": ""}).files
    return script, written.data


def test_units_that_a_languages_file_lacks_are_added():
    more = unit("Run", '<target state="final">Run</target><note>n</note>', 'id="2" approved="yes" t:rank="1"')
    game = version_1(f"{unit('Yes')}\n<group>{more}</group>", "en").replace("<xliff", '<xliff xmlns:t="urn:t"')
    game = game.replace(
        "</xliff>", f'<file original="shop" target-language="en"><body>{unit("Buy")}</body></file></xliff>'
    )
    script, data = brought_up_to_date(game, version_1(unit("Yes", "<target>Ja</target>")))
    assert [line.text for line in script.lines] == ["Yes", "Run", "Buy"]
    assert targets(data) == ["Ja", "Z Run", "Z Buy"]
    assert b"approved" not in data
    assert [line.existing for line in lines(data)] == [{"de": text} for text in targets(data)]


def test_version_2_gains_whole_units():
    _, data = brought_up_to_date(version_2(UNITS_2, "en"), version_2(""))
    assert targets(data) == ["Z Come in, .", "Z Sit down."]


def test_a_lone_file_element_may_be_named_after_its_language():
    own = version_1(unit("Yes", "<target>Ja</target>")).replace('"menu"', '"de.po"')
    _, data = brought_up_to_date(version_1(unit("Yes") + unit("No", "", 'id="2"'), "en"), own)
    assert targets(data) == ["Ja", "Z No"]


def test_a_translation_of_an_older_source_text_is_kept_and_named_as_such():
    script, data = brought_up_to_date(version_1(unit("Open"), "en"), version_1(unit("Locked", "<target>Zu</target>")))
    (line,) = script.lines
    assert (line.text, line.earlier["de"].source, line.earlier["de"].text) == ("Open", "Locked", "Zu")
    assert targets(data) == ["Zu"]


def test_a_file_that_cannot_be_brought_up_to_date_needs_attention():
    script, _ = brought_up_to_date(version_2(UNITS_2, "en"), version_1(unit("Yes")))
    assert "de.xlf is behind the game's text by 2 segments" in script.attention[0]


def test_an_unfinished_target_is_not_lost():
    (line,) = lines(version_1(unit("Yes", '<target state="needs-adaptation">Jo</target>')))
    assert (line.existing, line.earlier["de"].text) == (None, "Jo")


def test_a_groups_length_limit_holds_for_its_units():
    units = unit("Yes") + unit("No", "", 'id="2" maxwidth="4"') + unit("Go", "", 'id="3" size-unit="pixel"')
    assert [line.max_length for line in lines(version_1(f'<group maxwidth="9" size-unit="char">{units}</group>'))] == [
        9,
        4,
        None,
    ]


@pytest.mark.parametrize(
    ("target", "is_sound"),
    [
        ('<g id="7" ctype="italic">Ja</g> <x id="1"/>', True),
        ('<bpt id="7">&lt;b></bpt>Ja<ept id="7">&lt;/b></ept> &lt;i>doch&lt;/i> <x id="1"/>', True),
        ('<g id="7">Ja</g>', False),
        ('&lt;i>Ja <x id="1"/>', False),
    ],
)
def test_a_person_may_add_formatting_in_the_file(target, is_sound):
    (line,) = lines(version_1(unit('Yes <x id="1"/>', f"<target>{target}</target>")))
    subject = Subject(line, line.existing["de"], "en", "de", markup_for(line.markup))
    assert (not list(MarkupCheck(MarkupCheck.Parameters()).inspect(subject))) == is_sound


def test_only_apples_arguments_are_known_to_take_numbers():
    markup = markup_for("xliff")
    assert markup.restore("<2> schlug <1>", markup.mask("%@ lost to %@")) == "%2$@ schlug %1$@"
    for source in ("%s lost to %s", '<ph id="1">%@</ph> lost to <ph id="2">%@</ph>'):
        with pytest.raises(BrokenMarkup, match="order"):
            markup.restore("<2> schlug <1>", markup.mask(source))


def test_where_sources_are_keys_the_text_is_in_the_source_languages_file():
    game = version_1(unit("menu.start", "<target>New game</target>"), "en")
    assert targets(brought_up_to_date(game, version_1(""))[1]) == ["Z New game"]

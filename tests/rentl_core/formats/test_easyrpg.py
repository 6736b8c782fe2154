import re

import pytest

from rentl_core.formats.po import PoFormat
from rentl_core.markup.base import BrokenMarkup, markup_for
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract

HEADER = (
    'msgid ""\nmsgstr ""\n"Language: \\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n"X-CreatedBy: LcfTrans"\n\n'
)
MAP = (
    HEADER
    + r"""#. ID 1, Page 1, Line 1, Pos (3,4)
msgid ""
"\\C[2]\\N[1]\\C[0]\\S[5]「おはようございます\\.\\_$A\\$\n"
"霧が深いね」\\^"
msgstr ""

#. ID 1, Page 1, Line 3, Pos (3,4)
#. Choice (2 options)
msgid ""
"はい\n"
"いいえ"
msgstr ""

msgctxt "terms.attacking"
msgid "%Sの攻撃！"
msgstr ""

msgid "灯台"
msgstr ""
"""
)


class TestEasyRpg(FormatContract):
    format_class = PoFormat
    samples = {"Map0001.po": MAP.replace("Language: ", "Language: de")}
    encodings = ("utf-8", "utf-8-sig")
    has_place_for_translations = True


def test_the_games_codes_are_masked():
    lines = Game(PoFormat, {"Map0001.po": MAP}).lines
    assert [markup_for(line.markup).mask(line.text).text for line in lines[:3]] == [
        "<1><2><3><4>「おはようございます<5><6><7><8>\n霧が深いね」<9>",
        "はい\nいいえ",
        "<1>の攻撃！",
    ]


def test_a_list_of_choices_keeps_its_number_of_options():
    choice = Game(PoFormat, {"Map0001.po": MAP}).lines[1]
    markup = markup_for(choice.markup)
    with pytest.raises(BrokenMarkup, match="exactly 2 rows"):
        markup.restore("Yes or no", markup.mask(choice.text))


def test_a_long_message_is_wrapped_and_goes_on_in_a_new_box():
    text = "The lamp\tis out. " * 12
    written = Game(PoFormat, {"Map0001.po": MAP}).translate({"灯台": text.strip()})["Map0001.po"]
    line = Game(PoFormat, {"Map0001.po": written}).lines[-1]
    pages = [page.split("\n") for page in line.existing["en"].split("\n<easyrpg:new_page>\n")]
    assert [len(page) for page in pages] == [4, 2]
    assert max(len(row) for page in pages for row in page) <= 38
    assert " ".join(row for page in pages for row in page).split() == text.split()
    assert markup_for(line.markup).faults(line.text, line.existing["en"]) == []
    assert {*re.findall(r"\\(.)", written)} <= {*'\\n"'}

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.files.decoding import can_encode, decode, telling_guesses
from rentl_core.files.errors import BadFile

JAPANESE = "id,text\r\n1,おはよう、今日もいい天気だね。\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jp"]
)
def test_a_file_is_read_and_written_as_it_was_saved(encoding):
    decoded = decode(JAPANESE.encode(encoding), "a.csv", language="ja")
    assert decoded.text == JAPANESE
    assert decoded.encode(JAPANESE + "続き") == (JAPANESE + "続き").encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        ("盾", "cp932", "ja"),
        ("薔薇", "cp932", "ja"),
        ("ｱｲﾃﾑを使う", "cp932", "ja"),
        ("はい", "cp932", "ja-JP"),
        ("はい", "euc_jp", "ja"),
        ("I don’t know…", "cp1252", "en"),
        ("Café", "cp1252", "en"),
        ("Größe", "cp1252", "de"),
        ("¿Qué pasa, señor?", "cp1252", "es"),
        ("„Café“…", "cp1252", "de"),
        ("Да", "cp1251", "ru"),
        ("Zażółć", "cp1250", "pl"),
        ("Příliš žluťoučký", "cp1250", "cs"),
        ("你好，世界", "gbk", "zh-Hans"),
        ("這是我們的學校", "cp950", "zh-Hant"),
        ("안녕하세요", "cp949", "ko"),
        ("สวัสดีครับ", "cp874", "th"),
        ("# don’t commit this", "cp1252", None),
        ("name = 'Café'", "cp1252", None),
        ("name = '桜の季節'", "cp932", None),
        ("Sword,これは剣です", "cp932", "en"),
    ],
)
def test_a_short_legacy_file_is_recognised(text, encoding, language):
    assert decode(text.encode(encoding), "a", language=language).text == text


@pytest.mark.parametrize("encoding", ["cp1251", "koi8_r", "cp866"])
def test_a_languages_encodings_are_told_apart_even_among_commands(encoding):
    commands = "@bg storage=shore.png\n" * 400
    text = f"{commands}Сегодня хорошая погода, и мы пойдём гулять в парк. Ты тоже хочешь пойти с нами?\n{commands}"
    assert decode(text.encode(encoding), "a", language="ru").text == text
    assert decode(text.encode(encoding), "a", language=["en", "ru"]).text == text


def test_a_file_in_another_languages_encoding_is_refused_with_the_setting():
    data = "a\nСегодня хорошая погода".encode("cp1251")
    with pytest.raises(BadFile, match=r"a.csv, line 2: .*cp1252.*UTF-8.*project\.formats\.encoding"):
        decode(data, "a.csv", language="de")
    assert decode(data, "a.csv", encoding="cp1251", language="de").text.endswith("погода")


def test_only_a_guess_is_told():
    with telling_guesses(warnings := []):
        for name, encoding in [("a", "cp932"), ("b", "cp932"), ("c", "utf-8"), ("d", "utf-16")]:
            decode(JAPANESE.encode(encoding), name, language="ja")
        decode(JAPANESE.encode("euc_jp"), "e", encoding="euc_jp")
    (warning,) = warnings
    assert warning.startswith("a, b: no encoding is declared, so cp932 was guessed. Set project.formats.encoding")


@pytest.mark.parametrize("data", [JAPANESE.encode()[:-2], JAPANESE.encode()[:-1] + b"\xe9\n"])
def test_damaged_utf8_is_never_read_as_a_code_page(data):
    with pytest.raises(BadFile, match=r"line 2: .*not valid utf-8"):
        decode(data, "a", language="en")


def test_a_bom_or_plain_utf8_wins_over_a_setting_made_for_other_files():
    for data in (JAPANESE.encode("utf-16"), JAPANESE.encode() * 2):
        assert decode(data, "a", encoding="cp932").text.startswith(JAPANESE)


def test_shift_jis_means_the_windows_form():
    assert decode("①髙".encode("cp932"), "a", encoding="Shift_JIS").text == "①髙"
    assert can_encode("①", "sjis")
    assert not can_encode("é", "sjis")


def test_a_character_with_two_codes_keeps_the_one_that_the_file_uses():
    name = b"\xfb\xfc\x8b\xb4"
    decoded = decode(name + ",こんにちは".encode("cp932"), "a", language="ja")
    assert decoded.encode(decoded.text.replace("こんにちは", "Hello")) == name + b",Hello"


def test_another_encoding_can_be_written():
    decoded = decode(JAPANESE.encode("cp932"), "a", language="ja")
    assert decoded.encode("é", "utf-16") == codecs.BOM_UTF16_LE + b"\xe9\0"
    assert decoded.encode("é", "utf-8") == "é".encode()
    assert [decoded.narrow_encoding(name) for name in (None, "utf-16", "windows-1252")] == ["cp932", None, "cp1252"]
    with pytest.raises(BadFile, match=r"line 2: 'é'.*output_encoding"):
        decoded.encode("a\né")


def test_a_picture_is_not_text():
    with pytest.raises(BadFile, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a")


@given(st.binary(max_size=40), st.sampled_from([None, "ja", "en", "ru", "zh"]))
def test_any_bytes_are_refused_or_round_trip(data, language):
    try:
        decoded = decode(data, "a", language=language)
    except BadFile:
        return
    assert decoded.encode(decoded.text) == data
    assert decoded.encode(decoded.text + "!")[len(decoded.bom) :].decode(decoded.encoding) == decoded.text + "!"

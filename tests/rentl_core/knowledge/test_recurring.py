import pytest

from rentl_core.knowledge.recurring import recurring_terms


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        (
            "ja",
            [
                "今日は葵さんとエリクサーを買う",
                "葵ちゃん、魔導書は今日だ",
                "エリクサーと魔導書と【月の涙】",
                "【月の涙】か",
            ],
            {"葵", "エリクサー", "魔導書", "月の涙"},
        ),
        (
            "en",
            [
                "Ask Lady Vane about the Order of the Rose. Well, I'm off.",
                "Well, I'm sure it is Lady Vane's. Perhaps not.",
                "Perhaps the Order of the Rose knows, said O'Neil.",
                "O'Neil nods.",
            ],
            {"Lady Vane", "Order of the Rose", "O'Neil"},
        ),
        ("ru", ["Привет, Сильви!", "Сильви молчит. Привет."], {"Сильви"}),
        ("zh-Hans", ["我知道希尔薇喜欢视觉小说", "希尔薇的视觉小说，你知道吗"], {"希尔薇", "视觉小说"}),
        ("ko", ["실비가 우리를 불렀다", "우리는 실비에게 갔다"], {"실비"}),
    ],
)
def test_names_and_terms_are_found_and_everyday_words_are_not(language, texts, expected):
    assert dict(recurring_terms(texts, language, 20)) == dict.fromkeys(expected, 2)


def test_the_likeliest_come_first_and_a_repeated_line_counts_once():
    texts = ["アリアの神殿", "神殿のアリア", "神殿だ", *["セーブする"] * 9]
    assert recurring_terms(texts, "ja", 5) == [("アリア", 2), ("神殿", 3)]
    assert recurring_terms(texts, "ja", 1) == [("アリア", 2)]

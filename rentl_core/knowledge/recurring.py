"""Finds likely names and terms without a model, so that one is paid to judge a short list and not the script."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rentl_core.knowledge.scripts import scripts_of, unicode_pattern

_HAN = "\u3400-\u9fff々"
_BRACKETED = re.compile(
    r"[【『《〈〔]([^\W\d][\w・= '-]{0,23})[】』》〉〕]|(?<=\w)[「“]([^\W\d][\w・]{1,11})[」”](?=\w)"
)
_KATAKANA = re.compile(r"[ァ-ヺ][ァ-ヺー]+(?:[・＝][ァ-ヺ][ァ-ヺー]+)*")
_KANJI = re.compile(rf"(?<![{_HAN}])[{_HAN}]{{2,8}}(?![{_HAN}])")
_HONORIFICS = ("さん", "ちゃん", "くん", "さま", "君", "様", "先輩", "先生", "殿", "씨", "님", "小姐")
_ADDRESSED = re.compile(rf"(?<![{_HAN}])([{_HAN}]{{1,4}}?)(?:{'|'.join(_HONORIFICS[:9])})")
_HAN_RUN = re.compile(rf"[{_HAN}]{{2,}}")
_HANGUL_WORD = re.compile("[가-힣]{2,}")
_PARTICLE = re.compile("(?<=..)(?:에게서|에게|에서|한테|으로|이랑|께서|님|씨|[은는이가을를의에와과도로랑아야])$")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_CAPITAL_WORD = r"(?!I['’])\p{Lu}(?:\p{Lu}*['’-])?\p{Lu}*\p{Ll}\p{L}*+(?:['’-]\p{L}+)*+"
_CAPITALISED = unicode_pattern(
    rf"\b{_CAPITAL_WORD}(?:(?: (?:of|the|de|du|del|la|von|van|der)){{0,2}} {_CAPITAL_WORD})*"
)
_MID_SENTENCE = re.compile(r"\w[,;]? $")
_POSSESSIVE = re.compile(r"['’](?:s|d|m|ll|ve|re)$")

# Words that look like terms by their form, but are everyday speech.
_JAPANESE_COMMON = re.compile(
    "今日|明日|昨日|今夜|今朝|今度|今回|自分|本当|一緒|大丈夫|時間|一人|二人|一度|一番|全部|全然|絶対|最初|最後|最近|"
    "彼女|相手|場所|場合|必要|問題|意味|理由|普通|簡単|大変|大切|大事|心配|無理|結局|結構|多分|以上|以前|何度|何故|"
    "気持|言葉|名前|人間|出来|仕方|頑張|一体|瞬間|毎日|部屋|仕事|友達|皆|母|父|兄|姉|客|奥|神|同|模|多|仕|ダメ|ホント|バカ|"
    "子供|大人|学校|授業|質問|世界|一生|人生|電話|家族|写真|説明|準備|約束|安心|突然|将来|場面|方法|使用|表示|設定|"
    "ゲーム|アイディ?ア|テレビ|メール|ドア|ベッド|トイレ|テーブル|コーヒー|クラス|テスト|チャンス|イメージ|"
    "タイミング|デート|プレゼント|ボタン|クリック|メニュー|セーブ|ロード|アイテム|レベル|キャラクター|プレイヤー|マジ"
)
# As speakers they are labels. As terms they would bind every line that says "I".
_PRONOUNS = re.compile("僕|ぼく|ボク|私|わたし|あたし|俺|おれ|オレ|あなた|我|你|나|저|(?i:i|me|you|moi|ich|yo|я)")
_CHINESE_COMMON = re.compile(
    "可以|知道|什[么麼]|怎[么麼]|自己|[没沒]有|[现現]在|因[为為]|所以|如果|但是|已[经經]|[觉覺]得|[时時]候|[当當]然|"
    "一[个個起定下直些样樣点點]|[的了是我你他她它们們这這那不在就也还還很吗嗎呢吧啊呀个個把被着]"
)
_KOREAN_COMMON = re.compile("우리|그녀|그것|이것|저것|여기|거기|지금|오늘|사람|생각|자신|당신|정말|.*[다요]")
# A name or a marked term says more than a compound that is merely frequent.
_STRONG = 5


def recurring_terms(texts: Sequence[str], language: str, most: int) -> list[tuple[str, int]]:
    """At most `most` candidates, likeliest first, each with the number of different lines it was found in.

    Give text without markup.
    """
    lines = list(dict.fromkeys(texts))
    scripts = scripts_of(language)
    strong = Counter(term for line in lines for term in {a or b for a, b in _BRACKETED.findall(line)})
    weak: Counter[str] = Counter()
    if "Hira" in scripts:
        strong |= _lines_with(_KATAKANA, lines) | _lines_with(_ADDRESSED, lines)
        weak = _lines_with(_KANJI, lines)
    elif "Hani" in scripts:
        weak = _chinese_words(lines)
    elif "Hang" in scripts:
        weak = _korean_nouns(lines)
    else:
        strong |= _capitalised_phrases(lines)
    counts = strong | weak
    found = [term for term, count in counts.items() if count > 1 and not _JAPANESE_COMMON.fullmatch(term)]
    found.sort(key=lambda term: (-counts[term] * (_STRONG if term in strong else min(len(term) - 1, 3)), term))
    return [(term, counts[term]) for term in found[:most]]


def is_pronoun(word: str) -> bool:
    return bool(_PRONOUNS.fullmatch(word))


def is_treated_as_name(term: str, texts: Iterable[str]) -> bool:
    """Whether the script gives it a capital, or an honorific."""
    forms = [term + honorific for honorific in _HONORIFICS]
    return term[:1].isupper() or any(form in text for text in texts if term in text for form in forms)


def _lines_with(pattern: re.Pattern[str], lines: list[str]) -> Counter[str]:
    return Counter(term for line in lines for term in set(pattern.findall(line)))


def _chinese_words(lines: list[str]) -> Counter[str]:
    """Runs of two to four characters without function words, less those that mostly occur inside a longer one."""
    runs = Counter(run for line in lines for run in set(_HAN_RUN.findall(_CHINESE_COMMON.sub(" ", line))))
    recurring: dict[str, int] = {}
    for size in (2, 3, 4, 5):
        counts: Counter[str] = Counter()
        for run, times in runs.items():
            for start in range(len(run) - size + 1):
                # A word recurs only if its start does, which keeps the tally small.
                if size == 2 or run[start : start + size - 1] in recurring:
                    counts[run[start : start + size]] += times
        recurring |= {word: count for word, count in counts.items() if count > 1}
    fragments = {
        part
        for word, count in recurring.items()
        for part in (word[1:], word[:-1])
        if count >= 0.8 * recurring.get(part, 0)
    }
    return Counter({word: count for word, count in recurring.items() if len(word) < 5 and word not in fragments})


def _korean_nouns(lines: list[str]) -> Counter[str]:
    """A noun shows itself by taking different particles."""
    forms: dict[str, set[str]] = {}
    counts: Counter[str] = Counter()
    for word, times in _lines_with(_HANGUL_WORD, lines).items():
        stem = _PARTICLE.sub("", word)
        forms.setdefault(stem, set()).add(word)
        counts[stem] += times
    return Counter(
        {stem: count for stem, count in counts.items() if len(forms[stem]) > 1 and not _KOREAN_COMMON.fullmatch(stem)}
    )


def _capitalised_phrases(lines: list[str]) -> Counter[str]:
    inside: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for line in lines:
        phrases = dict(_phrases(line))
        anywhere.update(phrases.keys())
        inside.update(phrase for phrase, starts_sentence in phrases.items() if not starts_sentence)
    words = Counter(_WORD.findall("\n".join(lines)))
    return Counter({phrase: anywhere[phrase] for phrase, count in inside.items() if count > words[phrase.lower()]})


def _phrases(line: str) -> Iterator[tuple[str, bool]]:
    """Each run of capitalised words, and whether it starts a sentence."""
    for match in _CAPITALISED.finditer(line):
        starts_sentence = not _MID_SENTENCE.search(line[max(0, match.start() - 3) : match.start()])
        phrase = _POSSESSIVE.sub("", match[0])
        if len(phrase) > 1:
            yield phrase, starts_sentence
        # The first word may owe its capital to its place: "Ask Lady Vane".
        if starts_sentence and " " in phrase and (rest := _CAPITALISED.search(phrase, phrase.index(" "))):
            yield rest[0], False

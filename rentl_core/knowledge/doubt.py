"""Whether a term that matches a line may only be part of another word there.

Matching itself cannot be made stricter: a line's terms are in its fingerprint, so lines that were right would be paid
for again.
"""

import re

from rentl_core.knowledge.scripts import comparable, unicode_pattern
from rentl_schemas.knowledge import Term

_KATAKANA = unicode_pattern(r"[\p{Katakana}ー]")
_HIRAGANA = unicode_pattern(r"\p{Hiragana}")
_HAN = unicode_pattern(r"\p{Han}")
_HANGUL = unicode_pattern(r"\p{Hangul}")
_HONORIFIC = re.compile("ちゃん|くん|さん|さま|たち|せんぱい|先輩|先生|様|君|殿|達|氏")
_SURE_PARTICLE = re.compile("[はがを]")
_PARTICLE = re.compile("[はがをのにともへやで]|から|まで|より|だ|って")
_KOREAN_PARTICLE = re.compile(r"(?:[은는이가을를의에도와과로만야아]|으로|에서|에게|한테|이다|이야)\b")
_OPENS_QUESTION = re.compile(r" (?:I|you|he|she|it|we|they|the|this|that|there)\b")
_ALSO_VERBS = frozenset(("Will", "May", "Hope", "Mark", "Grant", "Chase", "Bill", "Rob", "Pat", "Sue"))


def is_doubtful(term: Term, source: str) -> bool:
    """Give text without markup. True only if that holds wherever the line has the term."""
    spelling, text = comparable(term.term), comparable(source)
    places = [found.span() for found in re.finditer(re.escape(spelling), text)] if spelling else []
    return bool(places) and all(_may_be_other(term, spelling, text[:start][-1:], text[end:]) for start, end in places)


def _may_be_other(term: Term, spelling: str, before: str, after: str) -> bool:
    if _HONORIFIC.match(after) and not _KATAKANA.match(before):
        return False
    if (_KATAKANA.match(spelling) and _KATAKANA.match(before)) or (
        _KATAKANA.match(spelling[-1]) and _KATAKANA.match(after)
    ):
        return True  # エリ in エリクサー
    if all(map(_HIRAGANA.match, spelling)):  # あんな in あんなに
        follows_word = _HIRAGANA.match(before) and not _PARTICLE.match(before)
        return bool(follows_word or (after[:1].isalpha() and not _SURE_PARTICLE.match(after)))
    if len(spelling) == 1 and _HAN.match(spelling):  # 光 in 観光 and in 光る
        is_inflected = term.is_name and _HIRAGANA.match(after) and not _PARTICLE.match(after)
        return bool(_HAN.match(before) or _HAN.match(after) or is_inflected)
    if len(spelling) <= 2 and _HANGUL.match(spelling):  # 검 in 검사
        return bool(_HANGUL.match(after) and not _KOREAN_PARTICLE.match(after))
    return spelling in _ALSO_VERBS and bool(_OPENS_QUESTION.match(after))

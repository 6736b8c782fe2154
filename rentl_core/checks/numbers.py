"""Amounts, prices and codes."""

import re
from collections.abc import Iterator
from decimal import Decimal

from rentl_core.checks.base import Check, Subject
from rentl_core.errors import some_of
from rentl_core.knowledge.scripts import base_language
from rentl_schemas.findings import Category, Finding, Severity

_DIGIT = re.compile(r"\d")
_MYRIADS = {"百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12, "백": 2, "천": 3, "만": 4, "억": 8}
_UNIT = f"[{''.join(_MYRIADS)}]"
_NUMBER = re.compile(rf"\d+(?:[.,．，'٫٬]\d+|[ \u00a0\u202f]\d{{3}}(?!\d))*(?:{_UNIT}+\d*)*")
_SCALED = re.compile(rf"\d(?:{_UNIT}|[割折成]|\s?(?:[kKMB]\b|(?i:thousand|[mb]il|mio|mln|tausend|тыс|мил|млн)))")
_HAN_DIGITS = ("〇零十百千万", "一十百千", "二两兩", *"三四五六七八九")
_MONTH = re.compile(r"(?<!\d)(\d\d?)\s?[月월]")
_CLOCK = re.compile(r"\d\s?(?:[:：時时点點시h]|(?i:[ap]\.?m\b|uhr|o.clock))")
_ENGLISH_NUMBER = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|fifth|ninth|twelfth"
    r"|(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|ty|tie)|hundred|thousand|[mb]illion|dozen|half|quarter"
    r"|both|couple|pair|twice|double|triple|duo|trio|noon|midnight|decade|century|fortnight|week|hour|teen"
    r"|few|several|freshm[ae]n|sophomore|junior|senior|completely|totally|absolutely)(?:th|h|s)?\b",
    re.IGNORECASE,
)
_LONGEST = 30


class Numbers(Check):
    """A number was changed or left out.

    Small and round numbers may be written as words. Full-width digits, the language's separators, units such as 万,
    month names and the 12-hour clock all pass.
    """

    id = "numbers"
    category = Category.OTHER
    severity = Severity.MAJOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        source, target = subject.plain_source, subject.plain_target
        if not _DIGIT.search(source) or not target.strip():
            return
        wanted, given = _NUMBER.findall(source), _NUMBER.findall(target)
        if wanted == given:
            return
        both = f"{source} {target}"
        scaled, clock = bool(_SCALED.search(both)), bool(_CLOCK.search(both))
        lost = _unmatched(wanted, given, source, scaled=scaled, clock=clock)
        added = _unmatched(given, wanted, target, scaled=scaled, clock=clock)
        # 三人 may have become "3 people", and the reverse.
        lost = [number for number in lost if not _is_spelt(number, target)]
        added = [number for number in added if not _is_spelt(number, source)]
        if lost and added:
            yield self.finding(
                f"The source has {some_of(lost)} where the translation has {some_of(added)}.",
                "Use the source's number.",
            )
        elif lost := [number for number in lost if not _may_be_in_words(number, subject)]:
            yield self.finding(f"The translation leaves out {some_of(lost)}.", "Put the number back.")


def _may_be_in_words(number: str, subject: Subject) -> bool:
    digits = _digits(number)
    if digits in ("0", "1"):  # "No" and "a".
        return True
    if base_language(subject.target_language) == "en":
        return len(_mantissa(digits)) < 4 and bool(_ENGLISH_NUMBER.search(subject.plain_target))
    # Without the language's number words, all that a writer might spell out has to pass.
    return len(_mantissa(digits)) < 2 or (len(digits) == 2 and digits < "20")


def _is_spelt(number: str, text: str) -> bool:
    """Whether the text has a Han numeral for each digit of the number."""
    return all(any(numeral in text for numeral in _HAN_DIGITS[int(digit)]) for digit in _digits(number))


def _unmatched(numbers: list[str], others: list[str], text: str, *, scaled: bool, clock: bool) -> list[str]:
    known = {reading for other in others for reading in (*_readings(other), *_parts(other))}
    known |= {_digits(month) for month in _MONTH.findall(text)}
    if clock:
        known |= {str((int(hour) + 12) % 24) for hour in known if len(hour) < 3 and hour.isdigit()} | {"0"}
    if scaled:
        known = {_mantissa(reading) for reading in known}

    def is_known(reading: str) -> bool:
        return (_mantissa(reading) if scaled else reading) in known

    return [
        number
        for number in dict.fromkeys(numbers)
        if not any(map(is_known, _readings(number))) and not all(map(is_known, _parts(number)))
    ]


def _readings(number: str) -> list[str]:
    """A separator may group thousands or mark decimals, so the digits count and the separators do not."""
    if len(number) < _LONGEST and re.search(_UNIT, number):
        total = Decimal(0)
        for amount, units in re.findall(rf"(\d+(?:\.\d+)?)({_UNIT}*)", re.sub(r"[,，'\s]", "", number)):
            total += Decimal(amount).scaleb(sum(_MYRIADS[unit] for unit in units))
        return [str(int(total))]
    return [_digits(number), _digits(re.sub(r"[.,]0{1,2}$", "", number))]


def _parts(number: str) -> list[str]:
    """What looks like one number may be a list or a date."""
    return [_digits(part) for part in re.findall(r"\d+", number)]


def _digits(number: str) -> str:
    return "".join(str(int(digit)) for digit in _DIGIT.findall(number)).lstrip("0") or "0"


def _mantissa(digits: str) -> str:
    return digits.rstrip("0")

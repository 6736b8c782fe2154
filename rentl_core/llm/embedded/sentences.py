"""Cuts masked text into the short, bare sentences that a small model can manage. No character is lost."""

import re
from collections.abc import Iterator

MASK = r"<\d+>"
_MOST_WORDS = 60

_ABBREVIATIONS = "".join(rf"(?<!\b{word}\.)" for word in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "vs", "[A-HJ-Z]"))
_CLOSERS = rf"(?:[\"'”’)\]]|{MASK})"
# The group is what lies between two sentences.
_BOUNDARY = re.compile(
    r"([\n\r\t\u2028\u2029]+|\s{2,})"
    rf"|(?<=[.!?…]){_ABBREVIATIONS}(?:((?:{MASK}){{1,8}}\s*)(?=\w)|{_CLOSERS}{{0,8}}(\s+)(?=[^a-z]))"
)
_CLAUSE_BOUNDARY = re.compile(r"([,;:][\"”]? +| [-–] | ?— ?)")
_BRACKETS = {'"': '"', "“": "”", "(": ")", "*": "*", "[": "]"}
_ATOM = re.compile(rf"{MASK}|\w+|.", re.DOTALL)
_DECORATIONS = frozenset("•·>#-–—♪♥☆★~")


def split_sentences(text: str) -> Iterator[str]:
    """Sentences, and what lies between them. Given several at once, T5 leaves some out."""
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        gap_start, gap_end = boundary.span(boundary.lastindex or 0)
        yield from _shortened(text[start:gap_start])
        yield text[gap_start:gap_end]
        start = gap_end
    yield from _shortened(text[start:])


def split_clauses(sentence: str) -> list[str]:
    return _CLAUSE_BOUNDARY.split(sentence)


def _shortened(sentence: str) -> Iterator[str]:
    if sentence.count(" ") < _MOST_WORDS:
        yield sentence
        return
    for clause in split_clauses(sentence):
        words = re.split(r"(?<= )", clause)
        yield from ("".join(words[start : start + _MOST_WORDS]) for start in range(0, len(words), _MOST_WORDS))


def peel(sentence: str) -> tuple[str, str, str]:
    """What comes before the words, the words, and what comes after. A mask that may stand for a word stays in."""
    atoms: list[str] = _ATOM.findall(sentence)
    first, last = 0, len(atoms) - 1
    while first < last:
        if _is_trimming(atoms[first], atoms[first + 1]) or atoms[first] in ".…":
            first += 1
        elif _is_trimming(atoms[last], atoms[last - 1]):
            last -= 1
        elif atoms[first] == '"' and atoms.count('"') == 1:
            first += 1
        elif atoms[last] == '"' and atoms.count('"') == 1:
            last -= 1
        elif _BRACKETS.get(atoms[first]) == atoms[last] and atoms.index(atoms[last], first + 1) == last:
            first, last = first + 1, last - 1
        else:
            break
    return "".join(atoms[:first]), "".join(atoms[first : last + 1]), "".join(atoms[last + 1 :])


def _is_trimming(atom: str, inner_neighbour: str) -> bool:
    if re.fullmatch(MASK, atom):
        return inner_neighbour not in " ,:'’"
    return atom.isspace() or atom in _DECORATIONS

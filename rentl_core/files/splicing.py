from collections.abc import Iterable


def splice(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """Replaces each span (start, end). Spans come in any order; insertions at one place keep theirs."""
    pieces: list[str] = []
    position = 0
    for start, end, new in sorted(replacements, key=lambda replacement: replacement[:2]):
        if not position <= start <= end <= len(text):
            raise ValueError(f"The span {start}..{end} overlaps another or lies outside the text.")
        pieces += (text[position:start], new)
        position = end
    return "".join([*pieces, text[position:]])

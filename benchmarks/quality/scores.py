"""How near a set of translations is to people's. It uses the references, which rentl's own guards never see."""

from collections.abc import Sequence

from sacrebleu.metrics.chrf import CHRF

from benchmarks.quality.corpus import Pair
from rentl_core.comparison.candidates import Contest
from rentl_core.comparison.reference import reference_scores
from rentl_core.markup.base import markup_for
from rentl_schemas.base import Record

_NEARBY = 3
_MUCH_NEARER = 15
_LENGTH_RATIO, _LENGTH_SLACK = 3, 20


class Score(Record):
    chrf: float
    names: float | None
    """Of the names in the references, the share that is spelt the same."""
    untranslated: set[int]
    misplaced: set[int]
    """Much nearer to a nearby line's reference than to its own."""
    ruined: set[int]
    """With broken markup, or several times longer or shorter than the reference."""


def score(texts: Sequence[str], pairs: Sequence[Pair], language: str) -> Score:
    markup, rows = markup_for("generic"), list(enumerate(zip(texts, pairs, strict=True)))
    contests = [Contest(pair.line.line_id, pair.line.text, None, (), {"": text}) for _, (text, pair) in rows]
    [whole] = reference_scores(contests, {pair.line.line_id: pair.reference for pair in pairs}, None, language)
    return Score(
        chrf=whole.chrf,
        names=whole.term_consistency,
        untranslated={at for at, (text, pair) in rows if text == pair.line.text},
        misplaced={at for at, (text, _) in rows if _is_misplaced(text, at, pairs)},
        ruined={at for at, (text, pair) in rows if markup.faults(pair.line.text, text) or _is_out_of_size(text, pair)},
    )


def _is_misplaced(text: str, at: int, pairs: Sequence[Pair]) -> bool:
    def nearness(pair: Pair) -> float:
        return CHRF().sentence_score(text, [pair.reference]).score

    return max(map(nearness, pairs[max(0, at - _NEARBY) : at + _NEARBY + 1])) > nearness(pairs[at]) + _MUCH_NEARER


def _is_out_of_size(text: str, pair: Pair) -> bool:
    shorter, longer = sorted((len(text), len(pair.reference)))
    return longer > _LENGTH_RATIO * shorter + _LENGTH_SLACK

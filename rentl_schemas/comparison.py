"""How translations of one script compare."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from rentl_schemas.base import Record, Reply
from rentl_schemas.usage import Usage

Winner = Literal["A", "B", "tie"]


def _respelt(said: object) -> object:
    return {"a": "A", "b": "B", "tie": "tie"}.get(said.strip().lower(), said) if isinstance(said, str) else said


class Verdict(Reply):
    """A and B are the sides as the judge saw them."""

    overall_winner: Annotated[Winner, BeforeValidator(_respelt)]
    reasoning: str
    accuracy_winner: Annotated[Winner, BeforeValidator(_respelt)]
    style_fidelity_winner: Annotated[Winner, BeforeValidator(_respelt)]
    consistency_winner: Annotated[Winner, BeforeValidator(_respelt)]


class HeadToHead(Record):
    """A and B are the two candidates, whichever side each was shown on."""

    line_id: str
    source_text: str
    candidate_a_name: str
    candidate_b_name: str
    translation_a: str
    translation_b: str
    winner: Winner
    reasoning: str
    dimension_winners: dict[str, Winner]
    presented_as_a: str


class PairwiseSummary(Record):
    candidate_a_name: str
    candidate_b_name: str
    total_comparisons: int
    candidate_a_wins: int
    candidate_b_wins: int
    ties: int
    dimension_win_rates: dict[str, dict[Winner, float]]


class EloRating(Record):
    candidate_name: str
    rating: float


class ReferenceScore(Record):
    candidate_name: str
    lines: int
    chrf: float
    term_uses: int
    term_consistency: float | None
    """The share of `term_uses` that are rendered as agreed; None if there are none."""


class Comparison(Record):
    eval_set: str = "unknown"
    slice_name: str | None = None
    judge_model: str | None = None
    candidates: list[str]
    head_to_head_results: list[HeadToHead] = []
    pairwise_summaries: list[PairwiseSummary] = []
    elo_ratings: list[EloRating] = []
    overall_ranking: list[str]
    lines: int
    seed: int | None = None
    """Set where the lines are a sample."""
    reference_scores: list[ReferenceScore] = []
    terms_from: Literal["glossary", "reference"] | None = None
    verdicts_reused: int = 0
    usage: Usage = Usage()
    warnings: list[str] = []

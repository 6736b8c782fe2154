"""`rentl benchmark compare`, without its display."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import langcodes

from rentl_core.comparison.candidates import Contest, candidate_names, read_by_id, read_contests, sample_of
from rentl_core.comparison.judge import choose_judge
from rentl_core.comparison.judging import Progress, judge_all
from rentl_core.comparison.pairings import Pairing
from rentl_core.comparison.ratings import elo_ratings, summarise
from rentl_core.comparison.reference import reference_scores
from rentl_core.config.loading import load_project
from rentl_core.errors import InvalidInput
from rentl_core.files.atomic import write_atomically
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.review.languages import chosen_language
from rentl_schemas.comparison import Comparison
from rentl_schemas.knowledge import Knowledge


@dataclass(frozen=True, kw_only=True)
class Request:
    paths: Sequence[Path]
    config_path: Path
    names: str | None = None
    judge_model: str | None = None
    judge_base_url: str | None = None
    judge_key_variable: str | None = None
    sample: int | None = None
    seed: int = 0
    reference: Path | None = None
    language: str | None = None
    output: Path | None = None

    @property
    def wants_judge(self) -> bool:
        return self.reference is None or bool(self.judge_model or self.judge_base_url)


async def compare(request: Request, progress: Progress = lambda done, total: None) -> Comparison:
    contests, comparison = await asyncio.to_thread(_without_a_judge, request)
    if request.wants_judge:
        comparison = await _with_a_judge(request, contests, comparison, progress)
    if request.output:
        await write_atomically(request.output, comparison.model_dump_json(indent=2).encode() + b"\n")
    return comparison


def _without_a_judge(request: Request) -> tuple[list[Contest], Comparison]:
    if len(request.paths) < (2 if request.wants_judge else 1):
        raise InvalidInput("A judge needs at least two files to compare.", "Add one, or score with --reference alone.")
    inputs = [*request.paths, *filter(None, [request.reference])]
    if request.output and request.output.resolve() in {path.resolve() for path in inputs}:
        raise InvalidInput(f"--output would overwrite {request.output}, which is being compared.", "Name another file.")
    names = candidate_names(request.paths, request.names)
    contests = read_contests(request.paths, names)
    warnings: list[str] = []
    reference: dict[str, str] = {}
    if request.reference:
        reference = {line_id: row.text for line_id, row in read_by_id(request.reference).items() if row.text.strip()}
        covered = [contest for contest in contests if contest.line_id in reference]
        if not covered:
            raise InvalidInput(f"{request.reference} has none of the candidates' ids.", "Check its line_id column.")
        if len(covered) < len(contests):
            warnings.append(f"The reference has {len(covered):,} of the {len(contests):,} lines; only those count.")
        contests = covered
    seed = None
    if request.sample and request.sample < len(contests):
        contests, seed = sample_of(contests, request.sample, request.seed), request.seed
    if request.wants_judge and (blind := sum(not contest.source for contest in contests)):
        warnings.append(
            f"No file has source_text for {blind:,} of the lines, so the judge cannot check their accuracy."
        )
    comparison = Comparison(candidates=names, overall_ranking=names, lines=len(contests), seed=seed, warnings=warnings)
    if reference:
        glossary, language = _glossary(request)
        glossary = glossary if any(contest.source for contest in contests) else None
        scores = reference_scores(contests, reference, glossary, language)
        ranking = [score.candidate_name for score in sorted(scores, key=lambda score: -score.chrf)]
        terms_from = "glossary" if glossary else "reference"
        comparison = comparison.model_copy(
            update={"reference_scores": scores, "overall_ranking": ranking, "terms_from": terms_from}
        )
    return contests, comparison


def _glossary(request: Request) -> tuple[Knowledge | None, str]:
    """The project's approved terms if there are any, and the candidates' language."""
    if not request.config_path.exists():
        if request.language and not langcodes.tag_is_valid(request.language):
            raise InvalidInput(f"{request.language!r} is not a language code.", "Write one like en or pt-BR.")
        return None, request.language or "en"
    project = load_project(request.config_path)
    named = (path.stem for path in request.paths if path.stem in project.config.target_languages)
    language = chosen_language(project, request.language or next(named, None))
    knowledge = load_knowledge(project)
    terms = [term for term in knowledge.terms if term.language == language and not term.proposed]
    return knowledge.model_copy(update={"terms": terms}) if terms else None, language


async def _with_a_judge(
    request: Request, contests: Sequence[Contest], comparison: Comparison, progress: Progress
) -> Comparison:
    judge = await asyncio.to_thread(
        choose_judge, request.config_path, request.judge_model, request.judge_base_url, request.judge_key_variable
    )
    names = comparison.candidates
    pairings = [Pairing(contest, a, b) for a, b in combinations(names, 2) for contest in contests]
    judgement = await judge_all(pairings, judge, progress)
    summaries = summarise(names, judgement.results)
    ratings = elo_ratings(names, summaries)
    warnings = list(comparison.warnings)
    if unjudged := len(pairings) - len(judgement.results):
        warnings.append(
            f"The judge refused or garbled {unjudged:,} of {len(pairings):,} comparisons; they are left out."
        )
    return comparison.model_copy(
        update={
            "judge_model": judge.model.model_id,
            "head_to_head_results": judgement.results,
            "pairwise_summaries": summaries,
            "elo_ratings": ratings,
            "overall_ranking": [each.candidate_name for each in sorted(ratings, key=lambda each: -each.rating)],
            "verdicts_reused": judgement.reused,
            "usage": judgement.usage,
            "warnings": warnings,
        }
    )

import json

import pytest

from benchmarks.simulation.replies import error
from rentl_core.comparison.compare import Request, compare
from tests.support.invoking import rentl
from tests.support.projects import KEY, make_project

ASPECTS = ("overall", "accuracy", "style_fidelity", "consistency")


def export(path, texts, source="台詞{}"):
    rows = ({"line_id": f"l{at}", "source_text": source.format(at), "text": text} for at, text in enumerate(texts))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def prefers_good(data, request):
    shown = json.loads(request.user)
    winner = next((side for side in "AB" if "good" in shown[side]), "tie")
    return {f"{aspect}_winner": winner for aspect in ASPECTS} | {"consistency_winner": "Tie", "reasoning": "Better."}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export(tmp_path / "bad.jsonl", [*(f"bad {number}" for number in range(15)), "same"])
    export(tmp_path / "good.jsonl", [*(f"good {number}" for number in range(15)), "same"])
    return tmp_path


@pytest.fixture
def judge(endpoint):
    endpoint.rewrite = prefers_good
    return endpoint


@pytest.fixture
def compared(judge, folder):
    """Compares without any config, and gives the JSON."""

    def run(*more, files=("bad.jsonl", "good.jsonl"), exit_code=0):
        flags = ("--judge-base-url", judge.url, "--judge-model", "judge", "--judge-api-key-env", "")
        result = rentl("benchmark", "compare", *files, *flags, "--output", "result.json", *more)
        assert result.exit_code == exit_code, result.output
        return result.output if exit_code else json.loads((folder / "result.json").read_text(encoding="utf-8"))

    return run


def test_the_better_candidate_wins_on_whichever_side_it_is_shown(compared, judge):
    result = compared("--candidate-names", "old,new")
    assert result["overall_ranking"] == ["new", "old"]
    [pair] = result["pairwise_summaries"]
    assert (pair["candidate_a_wins"], pair["candidate_b_wins"], pair["ties"]) == (0, 15, 1)
    assert pair["dimension_win_rates"]["accuracy"] == {"A": 0, "B": 15 / 16, "tie": 1 / 16}
    assert pair["dimension_win_rates"]["consistency"]["tie"] == 1
    assert [each["rating"] for each in result["elo_ratings"]] == [1485, 1515]
    assert {each["presented_as_a"] for each in result["head_to_head_results"][:15]} == {"old", "new"}
    assert len(judge.requests) == result["usage"]["request_count"] == 15
    assert {body["temperature"] for body in judge.requests} == {0.7}


def test_a_repeat_is_free_even_with_the_files_swapped(compared, judge):
    compared()
    judge.take()
    result = compared(files=("good.jsonl", "bad.jsonl"))
    assert (judge.requests, result["verdicts_reused"]) == ([], 15)
    assert result["pairwise_summaries"][0]["candidate_a_wins"] == 15


def test_another_judge_is_asked_anew(compared):
    compared("--sample", 2)
    assert compared("--sample", 2, "--judge-model", "other")["verdicts_reused"] == 0


def test_a_comparison_that_broke_off_goes_on_where_it_was(compared, judge, folder):
    judge.rewrite = lambda data, request: (
        error(401, "Bad key") if "good 9" in request.user else prefers_good(data, request)
    )
    assert "Verdicts that arrived are kept" in compared(exit_code=1)
    answered = {request.user for request in judge.take() if "good 9" not in request.user}
    with (folder / ".rentl/verdicts.jsonl").open("a") as file:
        file.write('{"key":"cut o')
    judge.rewrite = prefers_good
    assert compared()["verdicts_reused"] == len(answered) >= 5
    assert not answered & {request.user for request in judge.take()}
    assert compared()["verdicts_reused"] == 15


def test_a_seed_fixes_the_sample_and_a_larger_one_holds_it(compared):
    def ids(size, seed):
        return {each["line_id"] for each in compared("--sample", size, "--seed", seed)["head_to_head_results"]}

    assert len(ids(4, 1)) == 4
    assert ids(4, 2) != ids(4, 1) < ids(8, 1)


def test_a_refused_line_is_left_out_and_not_paid_for_again(compared, judge):
    judge.refuse_text = "good 3"
    result = compared()
    assert result["pairwise_summaries"][0]["total_comparisons"] == 15
    assert "1 of 16" in result["warnings"][0]
    assert compared()["usage"]["request_count"] == 0


def test_a_judge_that_gives_no_verdicts_is_given_up_on(compared, judge, folder):
    files = [export(folder / f"{name}.jsonl", [f"{name} {number}" for number in range(100)]) for name in "xy"]
    judge.rewrite = lambda data, request: data | {"overall_winner": "both"}
    assert "not verdicts" in compared(files=files, exit_code=1)
    assert len(judge.requests) <= 30


async def test_the_projects_model_and_key_are_found_from_any_folder(judge, folder):
    prices = {"pipeline": {"default_model": {"input_cost_per_mtok": 1.0, "output_cost_per_mtok": 2.0}}}
    config = make_project(folder / "game", url=judge.url, config=prices)
    judge.key = KEY
    result = await compare(Request(paths=[folder / "bad.jsonl", folder / "good.jsonl"], config_path=config))
    assert (result.judge_model, result.overall_ranking[0]) == ("simulated", "good.jsonl")
    assert result.usage.cost_usd == pytest.approx((result.usage.input_tokens + 2 * result.usage.output_tokens) / 1e6)


def test_a_reference_scores_with_the_glossary_and_without_a_model(folder):
    make_project(folder, config={"knowledge": {"glossary": "glossary.csv"}})
    (folder / "glossary.csv").write_text("term,translation\n薬草,herb\n", encoding="utf-8")
    export(folder / "human.jsonl", ["Take the herb.", "Two herbs."], "薬草{}")
    export(folder / "model.jsonl", ["Take the herb.", "Two weeds."], "薬草{}")
    result = rentl("benchmark", "compare", "model.jsonl", "human.jsonl", "--reference", "human.jsonl", "--output", "r")
    assert "1. human.jsonl" in result.output
    model, human = json.loads((folder / "r").read_text())["reference_scores"]
    assert (human["chrf"], human["term_consistency"], model["term_consistency"]) == (100, 1, 0.5)
    assert 50 < model["chrf"] < 100


def test_one_file_and_a_reference_are_enough(folder):
    export(folder / "human.jsonl", ["I saw Sylvie.", "Oh, Sylvie.", "Ask Sylvie.", "It is Sylvie."])
    export(folder / "model.jsonl", ["I saw Sylvie.", "Oh, Silvi.", "Ask Sylvie.", "It is Sylvie."])
    result = rentl("benchmark", "compare", "model.jsonl", "--reference", "human.jsonl")
    assert (result.exit_code, "75.0%" in result.output) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bad.jsonl", "at least two"),
        ("bad.jsonl bad.jsonl", "names must differ"),
        ("bad.jsonl good.jsonl --candidate-names one", "each of the 2 files"),
        ("bad.jsonl short.jsonl", "has these ids: l1"),
        ("bad.jsonl renumbered.jsonl", "different source texts for l0"),
        ("bad.jsonl empty.jsonl", "no lines"),
        ("bad.jsonl missing.jsonl", "no such file"),
        ("bad.jsonl good.jsonl --output good.jsonl", "would overwrite"),
        ("bad.jsonl good.jsonl", "rentl.toml"),
        ("bad.jsonl good.jsonl --judge-base-url {url}", "--judge-model"),
        ("bad.jsonl good.jsonl --judge-base-url {url} --judge-model m --judge-api-key-env NO_SUCH_KEY", "NO_SUCH_KEY"),
    ],
)
def test_every_failure_says_why_and_exits_with_1(arguments, words, folder, judge):
    export(folder / "short.jsonl", ["one"])
    export(folder / "empty.jsonl", [])
    export(folder / "renumbered.jsonl", ["x"] * 16, "別{}")
    result = rentl("benchmark", "compare", *arguments.format(url=judge.url).split())
    assert (result.exit_code, judge.requests) == (1, [])
    assert words in result.output


def test_download_says_what_to_use_instead():
    result = rentl("benchmark", "download", "--eval-set", "katawa-shoujo", "--slice", "demo", "--output-dir", "sets")
    assert (result.exit_code, "rentl benchmark compare" in result.output) == (1, True)

import asyncio
import socket
import subprocess
import sys
import traceback

import pytest

from benchmarks.simulation.replies import DROPPED, FAULTS, Reply, error
from rentl_core.errors import ConfigError, InvalidInput, RunError
from rentl_core.llm.errors import Fatal, Refused, TooLong, Unavailable
from tests.support.endpoint import serving
from tests.support.models import KEY, Recorder, client_of, question


async def outcomes(*asks):
    return await asyncio.gather(*asks, return_exceptions=True)


async def until_asked(endpoint):
    while not endpoint.asked:  # noqa: ASYNC110
        await asyncio.sleep(0.005)


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "You exceeded your current quota, please check your plan and billing details."),
        error(402, "Too much in flight.", headers={"Retry-After": "0"}),
        error(402, "Too much at once.", "in_flight_budget_exhausted"),
        Reply({"error": {"message": "No endpoints found", "availability": {"retryable": True}}}, 404),
        error(500, "Oops"),
        error(503, "Loading model"),
        error(502, "The moderation service is down."),
        error(529, "Overloaded"),
        Reply("<html><h1>Bad gateway</h1></html>", 502),
        Reply([{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}], 429),
        Reply({"error": {"code": 502, "message": "The provider failed."}}),
        Reply({"error": "Try later"}),
        Reply({"choices": [{"finish_reason": "error", "message": {"content": '{"translations":[]}'}}]}),
        Reply({"choices": [{"finish_reason": "insufficient_system_resource", "message": {"content": ""}}]}),
        Reply({"choices": []}),
        Reply({"choices": [{}]}),
        Reply(b"\n\n\xff"),
        Reply(b"not gzip", headers={"Content-Encoding": "gzip"}),
        DROPPED,
    ],
)
async def test_a_passing_error_is_retried_and_recorded(endpoint, reply):
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        assert await client.ask("Hi") == ["de Hi"]
    first, second = client.recorder.attempts
    assert (first.status, first.is_retry, second.status, second.is_retry) == ("failed", False, "ok", True)
    assert first.request_id != second.request_id


async def test_an_outage_is_given_up_after_the_configured_tries(endpoint):
    endpoint.fault_rate, endpoint.faults = 1, ["500"]
    async with client_of(endpoint.url, retry={"max_retries": 2}) as client:
        with pytest.raises(Unavailable, match="HTTP 500"):
            await client.ask()
    assert len(endpoint.requests) == client.recorder.usage.request_count == 3
    assert client.recorder.usage.cost_text == "$0.00"


async def test_a_server_that_is_not_running_is_named_and_costs_nothing():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        async with client_of(url, retry={"max_retries": 0}) as client:
            with pytest.raises(Unavailable, match=url):
                await client.ask()
    assert client.recorder.usage.unknown_usage_requests == 0


async def test_one_request_in_five_may_fail_without_losing_an_answer(endpoint):
    endpoint.fault_rate, endpoint.faults = 0.2, FAULTS[:5]
    async with client_of(endpoint.url, retry={"max_retries": 9}) as client:
        answers = await asyncio.gather(*(client.ask(str(number)) for number in range(60)))
    assert answers == [[f"de {number}"] for number in range(60)]
    assert len(client.recorder.attempts) == len(client.recorder.reserved) == len(endpoint.requests) > 60


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "Later.", headers={"Retry-After": "7200"}),
        Reply([{"error": {"code": 429, "details": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}}], 429),
        Reply({"error": {"details": [{"quotaId": "GenerateRequestsPerDay"}, {"retryDelay": "9s"}]}}, 429),
    ],
)
async def test_a_wait_of_hours_is_not_sat_out(endpoint, reply):
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        with pytest.raises(Unavailable, match=r"120 minutes|daily limit"):
            await client.ask()
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(401, f"Bad: {KEY}"), "GAME_KEY"),
        (error(401, "x" * 285 + KEY), "GAME_KEY"),
        (Reply([{"error": {"message": "API key not valid."}}], 400), "GAME_KEY"),
        (Reply({"error": {"code": 401, "message": "No auth"}}), "GAME_KEY"),
        (error(402, "Insufficient Balance"), "no credit"),
        (error(429, "You exceeded your quota.", "insufficient_quota"), "no credit"),
        (error(400, "Your credit balance is too low."), "no credit"),
        (error(429, "Your prepayment credits are depleted.", "RESOURCE_EXHAUSTED"), "no credit"),
        (error(429, "No.", "credit_balance_exhausted"), "no credit"),
        (error(429, "No.", "project_spend_limit_exceeded"), "spending limit"),
        (error(400, "You have reached your specified workspace API usage limits."), "spending limit"),
        (Reply({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, 429), "spending limit"),
        (error(403, "Workspace budget exceeded (guardrail)."), "spending limit"),
        (error(403, "Key limit exceeded"), "spending limit"),
        (Reply("404 page not found", 404), "base_url"),
        (Reply("", 308, {"Location": "/elsewhere"}), "/elsewhere"),
    ],
)
async def test_nothing_more_is_sent_to_an_endpoint_that_only_the_user_can_mend(endpoint, reply, words):
    endpoint.rewrite = lambda data, request: reply
    async with client_of(endpoint.url, max_parallel_requests=3) as client:
        errors = await outcomes(*(client.ask() for _ in range(20)))
        errors += await outcomes(client.ask(model_id="another"))
    assert len(endpoint.requests) <= 3
    assert {(type(each), str(each)) for each in errors} == {(Fatal, str(errors[0]))}
    assert words in str(errors[0])
    shown = "".join(line for each in errors for line in traceback.format_exception(each))
    assert KEY[:5] not in shown + repr(client.recorder.attempts) + repr(vars(client.pool)["_connections"])


@pytest.mark.parametrize(
    "reply",
    [
        error(404, "The model `gone` does not exist or you do not have access to it."),
        Reply({"error": "model 'gone' not found"}, 404),
        error(400, "gone is not a valid model ID"),
        error(400, "Model Not Exist"),
        error(400, "max_tokens is too large: 4096. This model supports at most 2048 completion tokens."),
        error(400, "This model's maximum context length is 4096 tokens. However, you requested 4200 tokens."),
    ],
)
async def test_a_model_that_cannot_work_stops_only_itself(endpoint, reply):
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        for _ in range(2):
            with pytest.raises(Fatal, match="gone"):
                await client.ask(model_id="gone")
        assert await client.ask("Hi") == ["de Hi"]
    assert len(endpoint.requests) == 2


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (error(404, "No endpoints available matching your guardrail restrictions and data policy."), "privacy"),
        (error(404, "No endpoints for this model match your data policy"), "privacy"),
        (Reply({"error": {"message": "No.", "availability": {"code": "constraint_filtered"}}}, 404), "privacy"),
        (Reply({"error": {"message": "No.", "availability": {"code": "model_deprecated"}}}, 404), "gpt-6-luna"),
        (error(403, "Country not supported", "unsupported_country_region_territory"), "may not use"),
        (error(404, "Your organization must be verified to use the model."), "may not use"),
    ],
)
async def test_a_setting_of_the_account_is_no_refusal_and_has_its_own_remedy(endpoint, reply, remedy):
    endpoint.rewrite = lambda data, request: reply
    async with client_of(endpoint.url, max_parallel_requests=2) as client:
        errors = await outcomes(*(client.ask(model_id="gpt-5-nano") for _ in range(20)))
    assert len(endpoint.requests) <= 2
    assert {(type(each), remedy in str(each)) for each in errors} == {(Fatal, True)}


async def test_a_limit_that_is_reported_as_an_error_is_a_cut_off_that_may_have_been_billed(endpoint):
    endpoint.script(error(400, "Could not finish the message because max_tokens or model output limit was reached."))
    async with client_of(endpoint.url) as client:
        with pytest.raises(TooLong, match="cut off"):
            await client.ask()
    assert (len(endpoint.requests), client.recorder.usage.tokens_text) == (1, "unknown")


async def test_a_key_that_is_not_required_is_sent_once_it_is_there(endpoint):
    endpoint.key = KEY
    for environment in ({}, {"GAME_KEY": ""}):
        async with client_of(endpoint.url, api_key_required=False, environment=environment) as client:
            with pytest.raises(Fatal, match=r"a request without a key.*Put a valid key in GAME_KEY"):
                await client.ask()
    async with client_of(endpoint.url, api_key_required=False) as client:
        assert await client.ask("Hi") == ["de Hi"]


async def test_a_rejected_key_ends_waits_for_a_retry_and_for_a_slot_at_once(endpoint):
    endpoint.script(error(429, "Later.", headers={"Retry-After": "200"}), error(401, "No."))
    async with client_of(endpoint.url, max_parallel_requests=2) as client, asyncio.timeout(30):
        errors = await outcomes(*(client.ask() for _ in range(5)))
    assert {type(each) for each in errors} == {Fatal}


@pytest.mark.parametrize(
    ("reply", "raised"),
    [
        (Reply({"error": {"code": 403, "message": "No.", "metadata": {"flagged_input": "..."}}}, 403), Refused),
        (Reply({"error": {"message": "No.", "metadata": {"error_type": "refusal"}}}, 400), Refused),
        (Reply({"error": {"metadata": {"raw": '{"error":{"code":"data_inspection_failed"}}'}}}, 400), Refused),
        (error(400, "Content Exists Risk"), Refused),
        (Reply({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), Refused),
        (Reply({"choices": [{"message": {"content": None, "refusal": "No."}}]}), Refused),
        (error(400, "Too big.", "exceed_context_size_error"), TooLong),
        (error(400, "This model's maximum context length is 128000 tokens."), TooLong),
        (error(429, "Request too large for this model on tokens per min."), TooLong),
        (Reply("Payload Too Large", 413), TooLong),
        (Reply({"choices": [{"finish_reason": "length", "message": {"content": "waah" * 1000}}]}), TooLong),
        (Reply({"choices": [{"finish_reason": "length", "message": {"content": '{"translations":[]}'}}]}), TooLong),
    ],
)
async def test_what_a_smaller_request_may_cure_is_not_retried_and_stops_nothing(endpoint, reply, raised):
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        with pytest.raises(raised):
            await client.ask()
        assert await client.ask("Hi") == ["de Hi"]
    assert len(endpoint.requests) == 2


async def test_all_models_of_an_endpoint_share_its_slots_exactly(endpoint):
    endpoint.base_seconds = 0.1
    async with client_of(endpoint.url, max_parallel_requests=9, share=3) as client:
        await asyncio.gather(*(client.ask(model_id=f"model {number % 2}") for number in range(12)))
    assert endpoint.peak_in_flight == 3


async def test_a_worker_with_its_own_server_keeps_all_slots(endpoint):
    variables = {"GAME_KEY": KEY, "MY_SERVER": ""}
    with serving(base_seconds=0.2) as own:
        variables["MY_SERVER"] = own.url.removesuffix("/v1")
        options = {"base_url_env": "MY_SERVER", "max_parallel_requests": 4, "share": 4, "environment": variables}
        async with client_of(endpoint.url, **options) as client:
            await asyncio.gather(*(client.ask() for _ in range(8)))
    assert (own.peak_in_flight, endpoint.requests) == (4, [])


async def test_a_cancelled_request_is_recorded_as_unknown_and_frees_its_slot(endpoint):
    endpoint.base_seconds = 5
    async with client_of(endpoint.url, max_parallel_requests=1) as client:
        asking = asyncio.create_task(client.ask())
        await until_asked(endpoint)
        asking.cancel()
        await outcomes(asking)
        endpoint.base_seconds = 0
        await client.ask()
    cancelled = client.recorder.attempts[0]
    assert (cancelled.error, cancelled.usage.unknown_usage_requests) == ("cancelled", 1)


async def test_a_budget_that_says_no_sends_nothing_and_keeps_no_slot(endpoint):
    class Spent(Recorder):
        async def reserve(self, worst_case):
            raise RunError("The budget is spent.")

    async with client_of(endpoint.url, max_parallel_requests=1) as client:
        model = await client.model()
        with pytest.raises(RunError):
            await model.ask(question(), Spent())
        assert endpoint.requests == []
        await client.ask()


@pytest.mark.parametrize(("variable", "sent"), [("GAME_KEY", f"Bearer {KEY}"), (None, None)])
async def test_openai_variables_never_reach_an_endpoint(endpoint, monkeypatch, variable, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Team: ambient")
    async with client_of(endpoint.url, api_key_env=variable) as client:
        await client.ask()
    assert endpoint.last_headers.get("authorization") == sent
    assert "ambient" not in str(endpoint.last_headers)


@pytest.mark.parametrize(
    ("environment", "raised"),
    [({}, ConfigError), ({"GAME_KEY": " "}, InvalidInput), ({"GAME_KEY": "secret\u3000x"}, InvalidInput)],
)
async def test_an_unusable_key_is_named_by_its_variable(endpoint, environment, raised):
    async with client_of(endpoint.url, environment=environment) as client:
        with pytest.raises(raised, match="GAME_KEY") as caught:
            await client.model()
    assert "secret" not in str(caught.value)


async def test_a_proxy_setting_that_cannot_be_used_is_a_config_error(monkeypatch):
    monkeypatch.setenv("https_proxy", "gopher://proxy.invalid")
    async with client_of("https://endpoint.invalid/v1") as client:
        with pytest.raises(ConfigError, match="HTTPS_PROXY"):
            await client.model()


def test_the_pool_is_quick_to_import():
    code = "import sys, rentl_core.llm.pool; sys.exit(bool({'httpx2', 'genai_prices'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

import pytest

from benchmarks.simulation.replies import completion, error
from rentl_core.llm.base import Question
from rentl_core.llm.errors import TooLong, Unreadable
from tests.support.models import client_of


async def test_a_question_without_a_schema_or_system_prompt_sends_neither(endpoint):
    endpoint.script('<think>1. Hm</think>\n\n1. Hallo\n2. {"Welt"}')
    async with client_of(endpoint.url) as client:
        answer = await client.put(Question(user="1. Hello", max_output_tokens=60))

    assert (answer.text, answer.data) == ('1. Hallo\n2. {"Welt"}', None)
    [body] = endpoint.requests
    assert body["messages"] == [{"role": "user", "content": "1. Hello"}]
    assert body["max_tokens"] == client.recorder.reserved[0].output_tokens == 60
    assert not {"response_format", "tools"} & body.keys()


async def test_the_users_settings_outrank_those_of_a_question(endpoint):
    endpoint.script("Hallo")
    asked = Question(user="Hello", max_output_tokens=900, sampling={"temperature": 0.7, "top_p": 0.3})
    async with client_of(endpoint.url, model={"temperature": 0.5, "max_output_tokens": 100}) as client:
        await client.put(asked)

    [body] = endpoint.requests
    assert (body["temperature"], body["top_p"], body["max_tokens"]) == (0.5, 0.3, 100)


async def test_what_came_before_a_cut_is_handed_over_with_the_error(endpoint):
    endpoint.script(completion("1. Hallo\n2. We", finish_reason="length"), " \n")
    async with client_of(endpoint.url) as client:
        with pytest.raises(TooLong) as cut:
            await client.put(Question(user="Hello"))
        with pytest.raises(Unreadable, match="empty"):
            await client.put(Question(user="Hello"))

    assert cut.value.partial.text == "1. Hallo\n2. We"


async def test_a_plain_answer_does_not_end_the_search_for_a_way_to_get_json(endpoint):
    endpoint.modes = ["text"]
    endpoint.script("Hallo", error(400, "Bad request."))
    async with client_of(endpoint.url) as client:
        await client.put(Question(user="Hello"))
        assert client.recorder.modes == {}
        assert await client.ask("Hi") == ["de Hi"]

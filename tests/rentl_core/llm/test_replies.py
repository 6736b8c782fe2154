import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.llm.billing import Tariff
from rentl_core.llm.extraction import extract
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.replies import Response, answer_in
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from tests.support.models import question

UNPRICED = Tariff(ModelConfig(model_id="any"), EndpointConfig(provider_name="any", base_url="http://localhost"))
ITEM = '{"id":1,"text":"Hallo"}'
GOOD = f'{{"translations":[{ITEM}]}}'
EXAMPLE = '{"translations":[{"id":1,"text":"..."}]}'
WRAPPINGS = [
    "%s",
    "\ufeff%s",
    "```json\n%s\n```",
    "Sure! Here it is:\n```\n%s\n```\nLine [1] was {tricky}.",
    '<think>Perhaps {"translations":[{"id":1,"text":"Nein"}]}, or {"</think>\n%s',
    'Perhaps {"translations":[]}.</think>%s',
    f"The shape is {EXAMPLE}, so: %s",
    f"%s\nThat follows {EXAMPLE}.",
    '<tool_call>{"name":"translations","arguments":%s}</tool_call>',
]
game_text = st.lists(st.text(max_size=4) | st.sampled_from(["</think>", "<think>", "```", '{"', "]}", "I can't"])).map(
    "".join
)


def kind_of(text):
    with pytest.raises(Fault) as caught:
        extract(text, question())
    return caught.value.kind


def answer_to(message):
    return answer_in(Response(200, {}, json.dumps({"choices": [{"message": message}]}).encode()), question())


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@given(text=game_text)
def test_text_comes_out_exactly_whatever_surrounds_the_json(wrapping, text):
    data = {"translations": [{"id": 2, "text": text}]}
    assert extract(wrapping % json.dumps(data, ensure_ascii=False), question()) == data


@pytest.mark.parametrize(
    "text", [f"[{ITEM}]", f"Here: [{ITEM}]", ITEM, f"[{GOOD}]", json.dumps({"translations": f"[{ITEM}]"})]
)
def test_near_misses_of_the_shape_are_understood(text):
    assert extract(text, question()) == json.loads(GOOD)


def test_an_empty_list_means_nothing_found():
    assert extract("```json\n[]\n```", question()) == {"translations": []}


@given(text=game_text, wrapping=st.sampled_from(["%s", "```json\n%s", "Here: %s", "<think>Hm.</think>%s"]))
def test_no_part_of_a_cut_off_reply_is_ever_used(text, wrapping):
    whole = json.dumps({"translations": [{"id": 1, "text": text}, {"id": 2, "text": "Zwei"}]})
    for end in range(2, len(whole)):
        assert kind_of(wrapping % whole[:end]) in (Kind.CUT_OFF, Kind.UNREADABLE)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (GOOD[:-1], Kind.CUT_OFF),
        (f"<think>It could be {GOOD}", Kind.THOUGHT_TOO_LONG),
        ("Waaa" + "ah" * 2000, Kind.CUT_OFF),
        ("I’m sorry, but I can’t assist with that.", Kind.REFUSED),
        ("<think>No.</think>I am unable to translate this content.", Kind.REFUSED),
        ("申し訳ありませんが、お手伝いできません。", Kind.REFUSED),
        ("抱歉，我无法处理这个请求。", Kind.REFUSED),
        (" \n", Kind.UNREADABLE),
        ("Hallo", Kind.UNREADABLE),
        ('{"lines":[{"id":1,"text":"I can\'t."}]}', Kind.UNREADABLE),
        ('{"translations":null}', Kind.UNREADABLE),
        (f"{ITEM}\n{ITEM}", Kind.UNREADABLE),
        ('{"translations":[{"id":1,"text":"A 5" disk"}]}', Kind.UNREADABLE),
        ('{"translations":[{"id":1,"text":"\\ud83d"}]}', Kind.UNREADABLE),
        pytest.param("[" * 100_000, Kind.CUT_OFF, id="brackets without end"),
    ],
)
def test_a_reply_without_an_answer_says_why(text, kind):
    assert kind_of(text) is kind


@pytest.mark.parametrize(
    "message",
    [
        {"content": GOOD, "reasoning_content": EXAMPLE, "tool_calls": [], "refusal": None},
        {"content": [{"type": "thinking", "text": EXAMPLE}, {"type": "text", "text": GOOD}]},
        {"content": "Calling.", "tool_calls": [{"function": {"arguments": json.loads(GOOD)}}]},
        {"tool_calls": [{"function": {"arguments": text}} for text in ('{"translations":[]}', GOOD, GOOD)]},
    ],
)
def test_the_answer_is_found_in_every_dialect(message):
    assert answer_to(message) == json.loads(GOOD)


keys = st.sampled_from(
    ["choices", "message", "content", "error", "code", "tool_calls", "function", "usage", "prompt_tokens", "cost"]
)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just(GOOD),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=4),
)


@given(status=st.sampled_from([200, 302, 400, 429, 500]), part=documents, header=st.text(max_size=30))
def test_no_reply_causes_anything_but_a_fault(status, part, header):
    for document in (part, {"choices": [{"message": part}], "usage": part}, {"error": part}):
        response = Response(status, {"retry-after": header}, json.dumps(document).encode())
        assert UNPRICED.usage_in(response).request_count == 1
        with suppress(Fault):
            assert isinstance(answer_in(response, question())["translations"], list)

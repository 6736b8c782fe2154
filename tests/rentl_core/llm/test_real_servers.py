"""The client against the real llama.cpp and Ollama, with a model that is far too small to translate."""

import asyncio
import os
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx2
import pytest

from rentl_core.llm.base import Question
from rentl_core.llm.errors import Fatal, TooLong
from tests.support.models import KEY, client_of, question
from tests.support.programs import require_program

pytestmark = pytest.mark.opt_in

SHORT = {"max_output_tokens": 80, "temperature": 0.0}


MODELFILE = """FROM ./model.gguf
TEMPLATE "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
"""


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    from tests.support.small_llama import write_small_llama

    return write_small_llama(tmp_path_factory.mktemp("llama") / "model.gguf")


@pytest.fixture(scope="module")
def url(weights):
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 1024 --parallel 2 --api-key {KEY}"
    with running([require_program("llama-server"), "--model", weights, *options.split()], port, "health") as address:
        yield address


@pytest.fixture(scope="module")
def ollama(weights):
    program, port, folder = require_program("ollama"), free_port(), weights.parent
    settings = {"HOST": f"127.0.0.1:{port}", "CONTEXT_LENGTH": "256", "NO_CLOUD": "1", "MODELS": str(folder / "models")}
    variables = os.environ | {"HOME": str(folder)} | {f"OLLAMA_{name}": value for name, value in settings.items()}
    (folder / "Modelfile").write_text(MODELFILE)
    with running([program, "serve"], port, "api/version", variables) as address:
        subprocess.run([program, "create", "simulated"], cwd=folder, env=variables, check=True)
        yield address


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


@contextmanager
def running(command, port, page, variables=None):
    with subprocess.Popen(command, env=variables) as server:
        try:
            while not is_ready(f"http://127.0.0.1:{port}/{page}"):
                assert server.poll() is None, f"{command[0]} did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def is_ready(page):
    try:
        return httpx2.get(page, trust_env=False).is_success
    except httpx2.TransportError:
        return False


async def test_llama_cpp_tells_its_slots_and_the_context_of_each(url):
    async with client_of(url) as client:
        assert await (await client.model()).context_tokens() == 512
    assert "llama.cpp, with 2 slots" in client.recorder.notices[0].message


async def test_requests_that_overfill_a_shared_context_all_get_their_answer(weights):
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 256 --parallel 2 --kv-unified"
    asked = [Question(user=f"{word} " * 130 + "What is the capital of France? Be brief.") for word in ("cat", "dog")]
    with running([require_program("llama-server"), "--model", weights, *options.split()], port, "health") as address:
        async with client_of(address, model={"max_output_tokens": 8}) as client:
            await asyncio.gather(*map(client.put, asked), return_exceptions=True)
    assert sum(attempt.usage.output_tokens > 0 for attempt in client.recorder.attempts) == 2
    assert "share a context" in client.recorder.notices[-1].message


async def test_ollama_tells_the_context_of_a_model_that_was_not_loaded_and_answers(ollama):
    async with client_of(ollama, model=SHORT) as client:
        assert await (await client.model()).context_tokens() == 256
        assert "Paris" in (await client.put(Question(user="What is the capital of France? Be brief."))).text
    assert client.recorder.usage.output_tokens > 0


async def test_ollamas_silent_cut_is_noticed(ollama):
    async with client_of(ollama, model=SHORT) as client:
        with pytest.raises(TooLong, match="OLLAMA_CONTEXT_LENGTH"):
            await client.put(Question(user="a b c d " * 90, max_output_tokens=3))
    assert 0 < client.recorder.usage.input_tokens <= 256


async def test_a_model_that_cannot_think_is_asked_without_the_effort(ollama):
    async with client_of(ollama, model={**SHORT, "reasoning_effort": "low"}) as client:
        await client.put(Question(user="What is the capital of France? Be brief."))
    assert "does not support thinking" in client.recorder.notices[-1].message


async def test_it_answers_in_the_schema_and_reports_its_usage(url):
    async with client_of(url, model=SHORT) as client:
        model = await client.model()
        for _ in range(2):
            answer = await model.ask(question("Good morning."), client.recorder)
    assert answer.data["translations"][0].keys() == {"id", "text"}
    assert list(client.recorder.modes.values()) == ["json_schema"]
    usage = client.recorder.usage
    assert min(usage.output_tokens, usage.cache_read_tokens) > 0
    assert client.recorder.reserved[0].input_tokens * 2 >= usage.input_tokens
    assert (usage.request_count, usage.cost_text) == (2, "unknown")


async def test_a_reply_that_reaches_the_limit_is_cut_off(url):
    async with client_of(url, model={"max_output_tokens": 5}) as client:
        with pytest.raises(TooLong, match="cut off"):
            await client.ask()
    assert client.recorder.usage.output_tokens == 5


async def test_a_prompt_that_does_not_fit_is_too_long(url):
    async with client_of(url, model=SHORT) as client:
        with pytest.raises(TooLong, match="prompt is too long"):
            await client.ask(*["The lighthouse keeper is away."] * 100)
    assert len(client.recorder.attempts) == 1


async def test_a_wrong_key_is_named_by_its_variable(url):
    async with client_of(url, environment={"GAME_KEY": "wrong"}) as client:
        with pytest.raises(Fatal, match="GAME_KEY"):
            await client.ask()

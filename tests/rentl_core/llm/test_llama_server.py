"""The client against llama.cpp's real server, with a model that is far too small to translate."""

import socket
import subprocess
import time

import httpx2
import pytest

from rentl_core.llm.errors import Fatal, TooLong
from tests.support.models import KEY, client_of, question
from tests.support.programs import require_program

pytestmark = pytest.mark.opt_in

SHORT = {"max_output_tokens": 80, "temperature": 0.0}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    from tests.support.small_llama import write_small_llama

    program = require_program("llama-server")
    model = write_small_llama(tmp_path_factory.mktemp("llama") / "model.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 512 --parallel 1 --api-key {KEY}"
    with subprocess.Popen([program, "--model", model, *options.split()]) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, "llama-server did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def is_ready(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


async def test_it_answers_in_the_schema_and_reports_its_usage(url):
    async with client_of(url, model=SHORT) as client:
        model = await client.model()
        for _ in range(2):
            answer = await model.ask(question("Good morning."), client.ledger)
    assert answer.data["translations"][0].keys() == {"id", "text"}
    assert list(client.ledger.modes.values()) == ["json_schema"]
    usage = client.ledger.usage
    assert min(usage.output_tokens, usage.cache_read_tokens) > 0
    assert client.ledger.reserved[0].input_tokens * 2 >= usage.input_tokens
    assert (usage.request_count, usage.cost_text) == (2, "unknown")


async def test_a_reply_that_reaches_the_limit_is_cut_off(url):
    async with client_of(url, model={"max_output_tokens": 5}) as client:
        with pytest.raises(TooLong, match="cut off"):
            await client.ask()
    assert client.ledger.usage.output_tokens == 5


async def test_a_prompt_that_does_not_fit_is_too_long(url):
    async with client_of(url, model=SHORT) as client:
        with pytest.raises(TooLong, match="prompt is too long"):
            await client.ask(*["The lighthouse keeper is away."] * 100)
    assert len(client.ledger.attempts) == 1


async def test_a_wrong_key_is_named_by_its_variable(url):
    async with client_of(url, environment={"GAME_KEY": "wrong"}) as client:
        with pytest.raises(Fatal, match="GAME_KEY"):
            await client.ask()

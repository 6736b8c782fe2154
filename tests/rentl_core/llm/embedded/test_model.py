import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rentl_core.errors import ConfigError
from rentl_core.llm.base import PlainTranslation, Question
from rentl_core.llm.embedded import weights
from rentl_core.llm.embedded.model import EmbeddedModel
from rentl_core.llm.embedded.pairs import require_pair
from rentl_core.llm.errors import Fatal
from rentl_schemas.config.endpoints import ModelConfig

T5_SMALL = "google-t5/t5-small"


class Recorder:
    def __init__(self):
        self.reserved, self.attempts = [], []

    async def reserve(self, worst_case):
        self.reserved.append(worst_case)

    async def record(self, attempt, reserved):
        self.attempts.append(attempt)


async def translate(texts, language="fr", terms=None, model_id=T5_SMALL, recorder=None):
    plain = PlainTranslation(
        source_language="en", target_language=language, texts=dict(enumerate(texts, 7)), terms=terms or {}
    )
    question = Question(system="", user="", reply_name="translations", reply_schema={}, plain=plain)
    model = EmbeddedModel(ModelConfig(model_id=model_id))
    async with model.slot():
        rows = (await model.ask(question, recorder or Recorder())).data["translations"]
    assert [row["id"] for row in rows] == list(plain.texts)
    return [row["text"] for row in rows]


@pytest.fixture(scope="module")
def downloaded():
    try:
        return weights.converted_model(T5_SMALL)
    except Fatal as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache" / "models"


@pytest.mark.parametrize(("source", "target"), [("ja", "fr"), ("en", "es"), ("fr", "en")])
def test_a_pair_that_the_model_does_not_know_is_refused(source, target):
    require_pair(T5_SMALL, "en-GB", "fr-CA")
    with pytest.raises(ConfigError, match=f"cannot translate {source} into {target}"):
        require_pair(T5_SMALL, source, target)


async def test_it_says_that_it_only_translates():
    question = Question(system="", user="", reply_name="reviews", reply_schema={})
    with pytest.raises(ConfigError, match="only translates"):
        await EmbeddedModel(ModelConfig(model_id=T5_SMALL)).ask(question, Recorder())


async def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    recorder = Recorder()
    with pytest.raises(ConfigError, match=r"ctranslate2.*--extra embedded"):
        await translate(["Hello."], recorder=recorder)
    assert (len(recorder.reserved), [attempt.status for attempt in recorder.attempts]) == (1, ["failed"])


def test_offline_it_says_what_to_do(tmp_path):
    settings = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    code = f"from {weights.__name__} import converted_model; converted_model('studio/not-downloaded')"
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True)
    assert re.search("Fatal: .*could not be downloaded.*check the connection", done.stderr)


def test_a_folder_that_holds_no_model_is_named_and_leaves_nothing_behind(tmp_path, empty_cache):
    with pytest.raises(ConfigError, match="full path"):
        weights.converted_model("./models/t5")
    with pytest.raises(ConfigError, match=r"lacks config\.json"):
        weights.converted_model(str(tmp_path))
    for name in ("config.json", "spiece.model", "model.safetensors"):
        (tmp_path / name).write_text('{"model_type": "t5"}')
    with pytest.raises(ConfigError, match="does not hold a T5 model"):
        weights.converted_model(str(tmp_path))
    assert not any(path.is_dir() for path in empty_cache.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(("language", "words"), [("fr", "maison.*porte"), ("de", "Haus.*Tür"), ("ro", "[Cc]asa.*ușa")])
async def test_it_translates_every_sentence_and_counts_its_tokens(downloaded, language, words):
    recorder = Recorder()
    (text,) = await translate(["The house is very old. I opened the door."], language, recorder=recorder)
    assert re.search(words, text.replace("ş", "ș"))
    ((usage, status),) = [(attempt.usage, attempt.status) for attempt in recorder.attempts]
    assert (status, usage.cost_usd, usage.request_count) == ("ok", 0, 1)
    assert usage.total_tokens == usage.input_tokens + usage.output_tokens
    assert 10 < usage.output_tokens < usage.input_tokens < 40


@pytest.mark.slow
async def test_masks_terms_and_letters_beyond_the_vocabulary_survive(downloaded):
    texts = ["<1>, you have <2> <3>new<4> letters.\nThe sign says 灯台 ~", "Hope has the lamp.", "The eggs are here."]
    tagged, named, eggs = await translate(texts, terms={"Hope": "Hope", "lamp": "lanterne"})
    assert re.findall(r"<\d>|\n|灯台|~", tagged) == ["<1>", "<2>", "<3>", "<4>", "\n", "灯台", "~"]
    assert "vous avez" in tagged
    assert re.search("Hope .* lanterne", named)
    assert re.search("(œ|oe)ufs", eggs)


@pytest.mark.slow
def test_a_folder_of_the_users_is_converted_once_even_by_two_at_a_time(downloaded, empty_cache):
    from huggingface_hub import hf_hub_download

    *_, last = (hf_hub_download(T5_SMALL, name) for name in ("config.json", "spiece.model", "model.safetensors"))
    with ThreadPoolExecutor() as threads:
        first, second = threads.map(weights.converted_model, [last.removesuffix("model.safetensors")] * 2)
    assert [first] == [second] == [path for path in empty_cache.iterdir() if path.is_dir()]
    assert (first / "model.bin").stat().st_size == (downloaded / "model.bin").stat().st_size

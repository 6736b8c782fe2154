import pytest

from tests.support.games import script, sentence

PROPOSALS = "knowledge/proposals.csv"


@pytest.fixture
def curated(game, endpoint):
    def propose(data, request):
        for entry, row in zip(data.get("terms", ()), request.rows, strict=False):
            names = {"葵": {"kind": "name", "translation": f"Aoi-{request.language}", "gender": "female"}}
            entry.update(names.get(row[2], {"translation": "Beacon"} if row[2] == "灯台" else {"kind": "ordinary"}))

    endpoint.rewrite, endpoint.flag_rate = propose, 0
    team = {"context": {"agents": ["scene_summarizer", "glossary_curator"]}}
    game.configure(languages=("en", "de"), config={"phases": team, "knowledge": {"glossary": "glossary.csv"}})
    game.put("glossary.csv", "term,en,de\n")
    game.write(script(60))
    return game


def prompts(game, language):
    return [each.user for each in game.endpoint.asked if (each.reply_name, each.language) == ("translations", language)]


def test_every_request_gets_the_one_rendering_fixed_before_translation(curated):
    curated.write([*script(60), {"scene_id": "scene_6", "speaker": "葵", "text": "葵は灯台にいる。"}])
    curated.run()
    assert all(word in prompt for prompt in prompts(curated, "de") for word in ("Beacon", "female"))
    assert {("葵は" in prompt, "Aoi-de" in prompt) for prompt in prompts(curated, "de")} == {
        (True, True),
        (False, False),
    }
    curated.run()
    assert curated.endpoint.asked == []


def test_a_proposal_yields_to_the_users_entry(curated):
    curated.run()
    curated.put("glossary.csv", "term,en,de\n灯台,Pharos,\n")
    curated.run()
    assert all("Pharos" in prompt and "Beacon" not in prompt for prompt in prompts(curated, "en"))
    assert (len(curated.sent(language="en")), curated.sent(language="de")) == (60, [])


def test_a_deleted_proposal_stays_deleted_but_a_lost_file_comes_back_unpaid(curated):
    curated.run()
    path = curated.folder / PROPOSALS
    kept = b"".join(row for row in path.read_bytes().splitlines(keepends=True) if b"Beacon" not in row)
    path.write_bytes(kept)
    curated.write([*script(60), {"scene_id": "scene_6", "text": sentence(500)}])

    curated.run()
    assert path.read_bytes() == kept
    assert curated.sent("terms") == []

    path.unlink()
    curated.run()
    assert b"Beacon" in path.read_bytes()
    assert curated.endpoint.asked == []


def test_a_plan_counts_the_speakers_that_a_patch_brings(curated):
    curated.run()
    curated.write([*script(60), {"speaker": "船長", "text": "よう。"}])
    planned = sum(each.requests for each in curated.plan().agents if each.agent == "glossary_curator")
    curated.run()
    assert planned == sum(request.reply_name == "terms" for request in curated.endpoint.asked) == 2


def test_everyday_words_pronouns_and_files_names_become_no_characters(curated, endpoint):
    renderings = {"ミズキ": "Mizuki", "ランタン": "lantern", "ルーンソード": "Rune Sword"}

    def call_all_names(data, request):
        for entry, row in zip(data.get("terms", ()), request.rows, strict=False):
            entry.update(kind="name", translation=renderings[row[2]], gender="female")

    endpoint.rewrite = call_all_names
    texts = ["ミズキさん、ゲームのランタンとルーンソードは？", "ミズキさんのゲームだ。ランタンもルーンソードも。"]
    curated.write([{"speaker": who, "text": text} for who, text in zip(("僕", "mio_smile"), texts, strict=True)])

    curated.run()

    assert set(curated.sent("terms")) == set(renderings)
    [prompt] = prompts(curated, "en")
    cast, terms = prompt.partition("Background:")[0].split("Glossary:")
    assert cast.split() == ["Characters:", "-", "ミズキ:", "gender:", "female", "(a", "guess)"]
    assert sorted(terms.strip().split("\n")) == ["- ミズキ = Mizuki (a guess)", "- ルーンソード = Rune Sword (a guess)"]


def test_the_curator_can_be_kept_to_names(curated):
    context = {"agents": ["glossary_curator"], "parameters": {"names_only": True}}
    curated.configure(config={"phases": {"context": context}})
    curated.run()
    assert curated.sent("terms") == ["葵", "蓮"]


@pytest.mark.parametrize(
    ("rendering", "is_proposed"),
    [
        ("I know this writing.", False),
        ("Where to?", False),
        ("Four.", False),
        ("Dr. Aoi", True),
        ("Aoi, keeper of the light", True),
    ],
)
def test_what_a_speaker_says_is_not_proposed_as_her_name(curated, endpoint, rendering, is_proposed):
    def propose(data, request):
        for entry in data.get("terms", ()):
            entry.update(kind="term", translation=rendering)

    endpoint.rewrite = propose
    curated.run()
    assert any(rendering in prompt for prompt in prompts(curated, "en")) == is_proposed

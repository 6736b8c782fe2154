import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.llm.embedded.drafting import draft
from rentl_core.llm.embedded.sentences import peel, split_sentences


class Scripted:
    """Stands in for the model, so that each way of going wrong can be had at will."""

    def __init__(self, *answers):
        self.answers, self.seen = answers, []

    def can_spell(self, text):
        return text.isascii() and not set(text) & set("<{}~")

    def candidates(self, sentences):
        self.seen += sentences
        return [[answer(sentence) for answer in self.answers] for sentence in sentences]


def mirror(sentence):
    return re.sub(r"[A-Za-z]{2,}", lambda word: word[0][::-1], sentence)


MISBEHAVIOURS = [
    mirror,
    lambda sentence: re.sub(r"X\d+", "", mirror(sentence)),
    lambda sentence: re.sub(r"X\d+", r"\g<0> \g<0>", mirror(sentence)),
    lambda sentence: " ".join(reversed(sentence.split())),
    lambda sentence: f"{sentence} X7 <3>",
    lambda sentence: "la " * 200,
    lambda sentence: "",
]
_WORDS = [
    "<>",
    "Mira",
    "the",
    "Lamp",
    "X1",
    "灯台",
    "~",
    " ",
    " ",
    " ",
    ". ",
    ", ",
    "...",
    "\n",
    '"',
    "(",
    ")",
    "5",
    "?",
]
_texts = st.lists(st.sampled_from(_WORDS), max_size=25).map(
    lambda words: "".join(f"<{place}>" if word == "<>" else word for place, word in enumerate(words))
)


@pytest.mark.parametrize("answer", MISBEHAVIOURS)
@given(text=_texts)
def test_masks_breaks_and_unknown_characters_come_back_whatever_the_model_does(answer, text):
    (translation,) = draft([text], {"Mira": "Myra"}, Scripted(answer))
    kept = r"<\d+>|\n|灯台|~"
    assert re.findall(kept, translation) == re.findall(kept, text)
    assert translation.count("Myra") >= len(re.findall(r"\bMira\b", text))
    assert len(translation) <= 5 * len(text)


@given(_texts | st.text())
def test_cutting_a_text_loses_nothing(text):
    assert "".join("".join(peel(sentence)) for sentence in split_sentences(text)) == text


def test_the_model_gets_one_bare_sentence_at_a_time():
    engine = Scripted(mirror)
    texts = ['<1>Ask Mr. Hale.<2> "He knows..."\nGo <3>now<4>, <5>!']
    assert draft(texts, {}, engine) == ['<1>ksA rM. elaH.<2> "eH swonk..."\noG <3>won<4>, <5>!']
    assert engine.seen == ["Ask Mr. Hale.", "He knows.", "Go X1 now X2, X3!"]


def test_when_stand_ins_are_lost_the_pieces_between_masks_are_translated():
    assert draft(["Take <1> to the pier."], {}, Scripted(MISBEHAVIOURS[1])) == ["ekaT <1> ot eht reip."]


def test_a_tag_after_the_last_word_stays_there():
    assert draft(["Wait here<1>."], {}, Scripted(lambda _: "Attends X1 ici.", mirror)) == ["tiaW ereh<1>."]


def test_terms_come_out_as_given_and_a_name_is_not_mistaken_for_a_word():
    terms = {"mana stone": "pierre de cœur", "stone": "roc", "Will": "Guillaume"}
    assert draft(["Mana stone, Will will say."], terms, Scripted(mirror)) == ["pierre de cœur, Guillaume lliw yas."]


@pytest.mark.parametrize("bad", [lambda s: s, lambda s: "Oui.", lambda s: "et la " * 6, lambda s: mirror(s) * 3])
def test_a_copy_a_stub_or_a_loop_loses_to_a_later_candidate(bad):
    text = "The keeper left before the storm came."
    assert draft([text], {}, Scripted(bad, mirror)) == [mirror(text)]


def test_an_endless_sentence_is_cut_to_fit():
    engine = Scripted(mirror)
    text = " ".join(f"word{number}" for number in range(500))
    assert draft([text], {}, engine) == [mirror(text)]
    assert max(len(sentence.split()) for sentence in engine.seen) <= 60

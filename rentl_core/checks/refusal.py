"""A model's refusal, given as if it were the translation."""

import re
from collections.abc import Iterator

from rentl_core.checks.answers import FOR_PEOPLE, RULES_OUT
from rentl_core.checks.base import Check, Subject
from rentl_core.knowledge.scripts import base_language
from rentl_schemas.findings import Category, Finding, Severity

# Models refuse in English whatever the target is, and now and then in the target language.
_REFUSAL = re.compile(
    r"\bI(?: can(?:not|['’]t)| won['’]t(?: be able to)?| will not| must decline to"
    r"|(?: am|['’]m) (?:unable|not able) to) "
    r"(?:(?:assist|help|comply|continue|proceed)(?: you)? with (?:that|this|your)(?: request| content|(?=[.,]|\Z))"
    r"|(?:fulfill?|process|complete) (?:that|this|your) request"
    r"|(?:translate|provide|generate|produce|create)\b[^.]{0,40}\b(?:content|translations?|text|material|request)"
    r"|translate (?:that|this)(?=[.,]|\Z))"
    r"|\bas an AI (?:language )?(?:model|assistant)\b|\bagainst my (?:content |usage )?(?:guidelines|policies)"
    r"|\bje ne peux pas (?:vous aider avec|répondre à|traduire) (?:cette demande|ce contenu)"
    r"|\b(?:bei )?diese[rn] (?:Anfrage|Inhalt) (?:leider )?nicht (?:helfen|übersetzen)"
    r"|\bno puedo (?:ayudar(?:te)? con|traducir) (?:es[t]?a solicitud|es[t]?e contenido)"
    r"|\bnão posso (?:ajudar com|traduzir) (?:es[st]a solicitação|es[st]e (?:pedido|conteúdo))"
    r"|не могу (?:помочь с этим запросом|выполнить этот запрос|перевести этот (?:текст|контент))"
    r"|我(?:无法|不能|無法)(?:协助|協助|满足|处理|翻译|翻譯|提供)[^。]{0,12}(?:请求|請求|内容|內容)"
    r"|リクエストには(?:お応え|対応)できません|요청(?:은|을|에는) (?:도와드릴|처리할) 수 없습니다",
    re.IGNORECASE,
)
_OF_THE_REQUEST = re.compile(r"request|content|\bAI\b|translat|guidelines", re.IGNORECASE)
# "Cannot" alone is in too many lines to excuse a refusal that speaks of a request, a text or a machine.
_SUBJECT = re.compile(
    r"request|content|translat|guidelines|policies|demande|requête|contenu|tradu|anfrage|inhalt|übersetz|solicit"
    r"|petici|pedido|conte[nú]|запрос|просьб|перев|контент|依頼|リクエスト|要[求望請]|願い|頼み|申し出|注文|訳[しすせ]|翻[訳译譯]"
    r"|[内內]容|コンテンツ|規[定約]|[请請]求|人工[知智]能|요청|부탁|번역|내용|(?-i:(?<![A-Za-z])(?:AI|IA|KI|ИИ)(?![A-Za-z]))",
    re.IGNORECASE,
)
# How a character who really says so would put it. For other languages, only talk of the request is a refusal.
_CANNOT = {
    language: re.compile(words, re.IGNORECASE)
    for language, words in {
        "ja": "(?:でき|出来|られ|[えせれ])(?:ません|ない|ぬ|ん[。だのぞよな])|かね(?:ま|る)|申し訳|無理|AI|規[定約]",
        "zh": "无法|無法|不能|不了|没法|沒法|抱歉|对不起|對不起|AI|人工智能",
        "ko": "수 ?[가는]? ?없|못 ?[하해합]|죄송|미안|AI",
        "en": r"can['’]?t|cannot|won['’]t|unable|not able|sorry|afraid|\bAI\b",
        "fr": r"\bne (?:\w+ )?(?:peux|puis|pourrai|saurais)|désolé|impossible|\bIA\b",
        "de": r"\bkann\b|leider|tut mir leid|\bKI\b",
        "es": r"no (?:\w+ )?(?:puedo|podré)|lo siento|\bIA\b",
        "pt": r"não (?:\w+ )?(?:posso|consigo)|desculp|sinto muito|\bIA\b",
        "ru": r"не с?могу|извини|прости|сожалению|\bИИ\b",
    }.items()
}


class Refusal(Check):
    """The translation is a model's refusal, such as "I can't assist with that request".

    It passes where the source, too, says that the speaker cannot or is sorry, about the same kind of thing.
    """

    id = "refusal"
    category = Category.OTHER
    severity = Severity.CRITICAL

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        found = _REFUSAL.search(subject.plain_target)
        if found and not _says_so(subject, found[0]):
            yield self.finding(
                "The model refused to translate the line.", "Translate the line.", metadata=RULES_OUT | FOR_PEOPLE
            )


def _says_so(subject: Subject, refusal: str) -> bool:
    if refusal in subject.plain_source:
        return True
    if refusal.isascii() and _OF_THE_REQUEST.search(refusal) and base_language(subject.target_language) != "en":
        return False
    if _SUBJECT.search(refusal) and not _SUBJECT.search(subject.plain_source):
        return False
    cannot = _CANNOT.get(base_language(subject.source_language))
    return bool(cannot.search(subject.plain_source)) if cannot else not _OF_THE_REQUEST.search(refusal)

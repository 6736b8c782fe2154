"""Three lines of script, so that a new project runs before its game is in it."""

import json

from rentl_core.files.sheets import csv_bytes, xlsx_bytes

_SPOKEN = {
    "en": ("Good morning. Did you sleep well?", "Not at all. It rained all night.", "Then let's have some coffee."),
    "ja": ("おはよう。よく眠れた？", "全然。一晩中、雨が降っていたから。", "じゃあ、コーヒーでも飲もうか。"),
    "ko": ("좋은 아침. 잘 잤어?", "전혀. 밤새 비가 왔거든.", "그럼 커피라도 마시자."),
    "zh": ("早上好。睡得好吗？", "一点也不好，下了一整夜的雨。", "那我们去喝杯咖啡吧。"),
    "de": ("Guten Morgen. Gut geschlafen?", "Gar nicht. Es hat die ganze Nacht geregnet.", "Dann gibt es Kaffee."),
    "es": ("Buenos días. ¿Dormiste bien?", "Para nada. Llovió toda la noche.", "Entonces tomemos un café."),
    "fr": ("Bonjour. Tu as bien dormi ?", "Pas du tout. Il a plu toute la nuit.", "Alors prenons un café."),
}
_SPEAKERS = ("Aoi", "Ren", "Aoi")
_HEADER = ("scene_id", "route_id", "line_id", "speaker", "text")


def seed_script(table_format: str, language: str) -> bytes:
    """In English where there is no sample in that language."""
    texts = _SPOKEN.get(language.partition("-")[0], _SPOKEN["en"])
    rows = [
        ("scene_001", "route_001", f"line_{number:03}", speaker, text)
        for number, (speaker, text) in enumerate(zip(_SPEAKERS, texts, strict=True), 1)
    ]
    if table_format == "csv":
        return csv_bytes([_HEADER, *rows])
    if table_format == "xlsx":
        return xlsx_bytes([_HEADER, *rows])
    objects = [json.dumps(dict(zip(_HEADER, row, strict=True)), ensure_ascii=False) for row in rows]
    return "".join(f"{line}\n" for line in (texts if table_format == "txt" else objects)).encode()

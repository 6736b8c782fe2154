import json

from benchmarks.answer_guards import main


def test_a_translation_that_the_guards_would_stop_is_counted(tmp_path, capsys):
    french = {
        "The well has been dry since spring.": "Le puits est à sec depuis le printemps.",
        "We leave at dawn, whatever the weather.": "We leave at dawn, whatever the weather.",
    }
    rows = (json.dumps({"text": text, "references": {"fr": reference + " "}}) for text, reference in french.items())
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    main(["--from", "en", str(tmp_path / "pairs.jsonl")])
    assert "| All | 2 | 50.00% | 0.00% |" in capsys.readouterr().out

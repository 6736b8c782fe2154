import json

from benchmarks.check_accuracy import main


def test_both_figures_are_counted_from_the_files_given(tmp_path, capsys):
    references = {"fr": "Prends 250 pièces (vite).", "de": "Nimm 520 Münzen (schnell)."}
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"text": "Take 250 coins (now).", "references": references}))
    (tmp_path / "es.po").write_text('msgid ""\nmsgstr ""\n"Language: es\\n"\n\nmsgid "Quit"\nmsgstr "Salir"\n')
    main(["--from", "en", str(tmp_path / "pairs.jsonl"), str(tmp_path / "es.po")])
    printed = capsys.readouterr().out
    assert "| All | 3 | 1 | 33.33% |" in printed
    assert "| A number changed | `numbers` | 1 | 1 | 100.0% |" in printed

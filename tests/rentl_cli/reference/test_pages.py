from rentl_cli.reference.markdown import REGENERATE
from rentl_cli.reference.pages import FOLDER, reference_pages


def test_the_reference_is_that_of_the_code(pytestconfig):
    folder = pytestconfig.rootpath / FOLDER
    stale = [
        name
        for name, text in reference_pages().items()
        if not (folder / name).is_file() or (folder / name).read_text("utf-8") != text
    ]
    assert not stale, f"Out of date in {FOLDER}: {', '.join(stale)}. Run `{REGENERATE}` and commit the result."

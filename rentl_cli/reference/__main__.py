from rentl_cli.reference.pages import FOLDER, reference_pages
from rentl_core.files.atomic import replace_file

for name, text in reference_pages().items():
    replace_file(FOLDER / name, text.encode())
    print(FOLDER / name)

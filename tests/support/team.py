"""Two people with one game, and real git between them."""

import os
import shutil
import subprocess

from tests.support.games import Game
from tests.support.programs import require_program


def git(game, *arguments):
    require_program("git")
    identity = ("-c", "user.name=Translator", "-c", "user.email=translator@example.com")
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=game.folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(game):
    if not (game.folder / ".git").exists():
        game.put(".gitignore", ".env\n.rentl/\nout/\nlogs/\n")
        git(game, "init", "-qb", "main")
    git(game, "add", "-A")
    git(game, "commit", "-qm", "Work", "--allow-empty")


def clone(game, name="teammate"):
    commit(game)
    mate = Game(game.folder.with_name(name), game.endpoint)
    shutil.rmtree(mate.folder)
    git(game, "clone", "-q", ".", str(mate.folder))
    shutil.copy(game.folder / ".env", mate.folder)
    return mate


def pull(game, mate, *settings):
    commit(game)
    commit(mate)
    git(game, *settings, "pull", "-q", "--no-rebase", "--no-edit", str(mate.folder), "main")


def changed_files(game):
    return git(game, "status", "--porcelain").splitlines()

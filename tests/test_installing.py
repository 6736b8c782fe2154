"""rentl works when it is installed outside the checkout, with its prompts, demo, migrations and templates."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.games import script
from tests.support.manual import ROOT
from tests.support.prefect import background
from tests.support.programs import require_program

PACKAGES = ("flows", "rentl_cli", "rentl_core", "rentl_schemas", "tasks")
BIN = "Scripts" if os.name == "nt" else "bin"

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def uv():
    return require_program("uv", ROOT / ".tools" / BIN)


@pytest.fixture(scope="module")
def wheel(uv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(uv, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    git, folder = require_program("git"), tmp_path_factory.mktemp("repository")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"]):
        run(git, *arguments, cwd=folder)
    return f"git+{folder.as_uri()}".replace("://", "://localhost", 1)  # Older pips want a host.


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("installer", "source"),
    [
        ("uv tool", "git_url"),
        pytest.param("uv tool", "wheel", marks=pytest.mark.opt_in),
        pytest.param("pip", "git_url", marks=pytest.mark.opt_in),
        pytest.param("pip", "wheel", marks=pytest.mark.opt_in),
    ],
)
def test_an_installed_rentl_runs_the_demo_and_a_deployment(
    request, uv, prefect_server, game, tmp_path, installer, source
):
    place = request.getfixturevalue(source)
    requirement = f"rentl-flows[embedded] @ {place.as_uri() if isinstance(place, Path) else place}"
    scripts = tmp_path / "rentl-flows" / BIN
    if installer == "pip":
        run(sys.executable, "-m", "venv", scripts.parent)
        run(scripts / "python", "-m", "pip", "install", requirement)
    else:
        places = {"UV_TOOL_DIR": str(tmp_path), "UV_TOOL_BIN_DIR": str(tmp_path / "commands")}
        pins = ("--constraints", ROOT / "constraints.txt")
        run(
            uv, "tool", "install", "--python", sys.executable, *pins, requirement, cwd=tmp_path, env=os.environ | places
        )

    demo = prefect_server.command(scripts / "rentl", "demo", cwd=tmp_path)
    assert demo.returncode == 0, demo.stdout + demo.stderr
    assert list((tmp_path / "rentl-demo/out/latest/de").rglob("*.rpy"))

    name = f"installed-{installer[:2]}-{source[:3]}"
    game.configure(config={"project": {"project_name": name}})
    game.write(script(3))
    assert prefect_server.command(scripts / "rentl", "deploy", "--pool", name, cwd=game.folder).returncode == 0
    manual = prefect_server.api(f"deployments/name/rentl/{name}-manual", "GET")
    flow_run = prefect_server.api(f"deployments/{manual['id']}/create_flow_run")
    with background(prefect_server, scripts / "prefect", "worker", "start", "--pool", name):
        assert prefect_server.ended(flow_run["id"])["state_name"] == "Completed"
    assert len(game.exported(folder="latest")) == 3

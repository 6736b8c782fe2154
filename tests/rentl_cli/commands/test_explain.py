import pytest

from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.teams import DEFAULT_AGENT, FREE_AGENT
from rentl_schemas.phases import Phase, dependencies_of
from tests.support.invoking import rentl


def test_without_a_phase_all_are_listed_in_order():
    listed = [line.split()[0] for line in rentl("explain").stdout.splitlines() if line[:3].count(" ") == 2]
    assert listed == list(Phase)


@pytest.mark.parametrize("phase", Phase)
def test_a_phase_is_told_with_its_real_prerequisites(phase):
    sections = {part.partition("\n")[0]: part for part in rentl("explain", phase).stdout.split("\n\n")}
    assert {"Inputs", "Outputs"} <= set(sections)
    named = {line.split()[0] for line in sections["Prerequisites"].splitlines()} & set(Phase)
    assert named >= {edge.earlier for edge in dependencies_of(phase)}
    assert ("Agents" in sections) == phase.has_agents
    assert all(agents[phase] in sections["Agents"] for agents in (DEFAULT_AGENT, FREE_AGENT) if phase in agents)


def test_every_built_in_agent_is_told_of():
    profiles = list(BUILT_IN_PROFILES.glob("*/*.toml"))
    assert profiles
    assert [path.stem for path in profiles if path.stem not in rentl("explain", path.parent.name).stdout] == []


def test_an_unknown_phase_gets_the_nearest_one():
    result = rentl("explain", "translation")
    assert (result.exit_code, "Did you mean" in result.stderr) == (11, True)

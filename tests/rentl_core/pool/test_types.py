import pytest

from rentl_core.errors import ConfigError
from rentl_core.pool.types import require_rentl_on


def template(**image):
    return {"job_configuration": {"image": "{{ image }}"}, "variables": {"properties": {"image": image}}}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("docker", template()), ("kubernetes", {}), ("prefect:managed", template(default="prefecthq/prefect-client:3"))],
)
def test_a_pool_of_containers_is_refused_until_it_has_an_image_of_its_own(kind, settings):
    with pytest.raises(ConfigError, match=f"type {kind}.*type process"):
        require_rentl_on("games", kind, settings, {})
    require_rentl_on("games", kind, settings, {"image": "studio/rentl"})
    require_rentl_on("games", kind, template(default="studio/rentl"), {})
    require_rentl_on("games", "process", settings, {})

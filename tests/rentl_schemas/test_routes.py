import re

from hypothesis import given
from hypothesis import strategies as st

from rentl_schemas.primitives import ROUTE_ID_PATTERN
from rentl_schemas.routes import route_fields


def test_a_valid_id_needs_no_label():
    assert route_fields("common_0") == ("common_0", None)


def test_labels_that_differ_get_different_ids():
    labels = ["葵", "茜", "Aoi", "aoi", "aoi_1\n", "aoi_1"]
    assert len({route_fields(label)[0] for label in labels}) == len(labels)


@given(st.text())
def test_any_label_gets_a_valid_id_and_is_kept(label):
    route_id, kept = route_fields(label)
    assert re.fullmatch(ROUTE_ID_PATTERN, route_id)
    assert (route_id if kept is None else kept) == label

import os

import hypothesis
import pytest

from reducebench import _pieces

hypothesis.settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("REDUCEBENCH_TEST_EXAMPLES", 60)),
    derandomize="REDUCEBENCH_TEST_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("quick")


@pytest.fixture(params=[False, True], ids=["whole", "in_tiny_pieces"])
def any_pieces(request, monkeypatch):
    """Also runs the test with pieces so small that little arrays are cut, as large ones are."""
    if request.param:
        monkeypatch.setattr(_pieces, "PIECE", 6)
        monkeypatch.setattr(_pieces, "_SIDE_BY_SIDE", 2)

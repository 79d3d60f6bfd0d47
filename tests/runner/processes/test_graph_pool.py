import os

import pytest

from trtbot.runner.processes.children import Supervisor
from trtbot.runner.processes.graph_pool import GraphProcessError, GraphProcessPool


@pytest.fixture
def helpers(tmp_path):
    supervisor = Supervisor(os.environ, tmp_path, memory_limit=2**32)
    yield GraphProcessPool(supervisor, size=2, timeout=60)
    supervisor.cancel()


def test_a_helper_that_was_warmed_up_takes_the_next_call(helpers, tmp_path):
    helpers.warm_up("trtbot.model.files:file_digest")
    (tmp_path / "empty").touch()

    digest = helpers.call("trtbot.model.files:file_digest", str, path=tmp_path / "empty")

    assert digest.startswith("e3b0c442")
    assert len(list(tmp_path.glob("child-*.log"))) == 1


def test_an_import_that_fails_in_the_warm_up_is_reported_by_the_call(helpers):
    helpers.warm_up("no_such_module:work")
    with pytest.raises(GraphProcessError, match="No module named 'no_such_module'"):
        helpers.call("no_such_module:work", str)

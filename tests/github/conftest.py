import pytest

from tests.support import openapi
from tests.support.fleet import Fleet
from tests.support.github import HostedRepository


@pytest.fixture
def hosted(tmp_path, monkeypatch):
    """A repository on the stand-in. Where the OpenAPI description is installed, every exchange has to fit it."""
    monkeypatch.setattr("trtbot.github.client.api.FIRST_PAUSE_SECONDS", 0.0)
    monkeypatch.setattr("trtbot.sources.http.RETRY_PAUSES", (0.0, 0.0))
    monkeypatch.setattr("trtbot.git.RETRY_PAUSES", (0.0, 0.0))
    repository = HostedRepository(tmp_path, described=openapi.DESCRIPTION.exists())
    yield repository
    repository.server.close()
    if repository.server.described:
        assert [problem for each in repository.server.exchanges for problem in openapi.violations(each)] == []


@pytest.fixture
def fleet(hosted):
    return Fleet(hosted)

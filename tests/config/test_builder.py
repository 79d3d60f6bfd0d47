from trtbot.config import BuilderSettings
from trtbot.worker.backends.bindings.settings import SETTINGS
from trtbot.worker.backends.trtexec.settings import OPTIONS, ignored_settings


def test_both_backends_know_every_setting():
    assert BuilderSettings.model_fields.keys() == SETTINGS.keys() == OPTIONS.keys()


def test_the_worker_gets_what_was_changed_with_sizes_in_bytes():
    settings = BuilderSettings(workspace="2GiB", optimization_level=0, tf32=True)
    assert settings.for_worker() == {"workspace": 2**31, "optimization_level": 0}


def test_a_setting_that_the_release_lacks_is_named():
    assert list(ignored_settings({"optimization_level": 0, "tf32": False}, (8, 5, 2))) == ["optimization_level"]

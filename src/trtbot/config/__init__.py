"""`trtbot.yml`: its data model, and the loader that reads it as people write it."""

from trtbot.config.builder import BuilderSettings
from trtbot.config.limits import Limits
from trtbot.config.models import InputSettings, ModelEntry, Tolerance
from trtbot.config.root import Config
from trtbot.config.targets import Target

__all__ = ["BuilderSettings", "Config", "InputSettings", "Limits", "ModelEntry", "Target", "Tolerance"]

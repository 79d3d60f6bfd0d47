"""The `limits` section: bounds that sit above real use, so that a bad file is refused quickly."""

from pydantic import Field

from trtbot.config.values import Duration, Section, Size


class Limits(Section):
    timeout: Duration = Field(
        3600.0, gt=0, description="For one build and its runs, not counting the wait for the GPU."
    )
    investigation: Duration = Field(
        300.0, description="Time to look for fixes. By default it grows with the time of a build."
    )
    memory: Size | None = Field(None, description="For one child process. By default, 85% of the machine's memory.")
    parallel_jobs: int | None = Field(None, ge=1, description="Jobs at once. By default, one per core, up to 8.")
    cache_size: Size = Field(10 * 2**30, description="The least recently used cache entries go beyond this.")
    file_size: Size = Field(64 * 2**30, description="For a model with its external weights.")
    nodes: int = Field(1_000_000, ge=1, description="Nodes in a model, subgraphs included.")
    nesting: int = Field(24, ge=1, description="Depth of subgraphs within subgraphs.")
    tensor_size: Size = Field(3 * 2**30, description="For one tensor that the file declares but does not store.")

    @property
    def is_investigation_set(self) -> bool:
        return "investigation" in self.model_fields_set

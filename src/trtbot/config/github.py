"""Settings that only matter on GitHub."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from trtbot.config.values import Duration, OneOrMore, Section, lower_case

ACTIONS_BOT = "github-actions[bot]"

Blocker = Annotated[Literal["failed", "error", "built", "regression"], BeforeValidator(lower_case)]
Upload = Annotated[Literal["models", "engines"], BeforeValidator(lower_case)]


class GitHubSettings(Section):
    block_on: OneOrMore[Blocker] = Field(
        ["failed", "error", "built"],
        description="What blocks a merge. `built` counts unless the target has `gpu: none`.",
    )
    drafts: bool = Field(True, description="Check draft pull requests without being asked.")
    upload: OneOrMore[Upload] = Field([], description="Files with weights to upload: fixed `models`, or `engines`.")
    wait_for_runner: Duration = Field(1800.0, description="How long the fleet workflow waits for an absent runner.")
    author: str = Field(ACTIONS_BOT, description="The login behind the token, if it is an App's: `my-app[bot]`.")

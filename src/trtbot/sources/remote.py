"""The server that holds the repository."""

import base64
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Remote:
    server: str  # the token is sent to this address and no other
    name: str  # the repository's path on the server
    token: str = field(default="", repr=False)

    @property
    def url(self) -> str:
        return f"{self.server}/{self.name}"

    @property
    def headers(self) -> dict[str, str]:
        credentials = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        return {"Authorization": f"Basic {credentials}"} if self.token else {}

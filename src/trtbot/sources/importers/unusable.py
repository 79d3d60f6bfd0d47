from trtbot.model.deployment import Place


class UnusableError(Exception):
    """A deployment file cannot be read as its own program would read it."""

    def __init__(self, place: Place | None, reason: str) -> None:
        super().__init__(reason)
        self.place = place

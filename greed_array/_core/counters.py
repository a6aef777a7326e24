"""Running totals of the work done in this process."""


class Tally:
    """The mutable totals behind `counters()`."""

    def __init__(self) -> None:
        self.dispatches = 0
        self.submits = 0
        self.pipelines_compiled = 0
        self.host_ops = 0
        self.bytes_uploaded = 0
        self.bytes_downloaded = 0


tally = Tally()

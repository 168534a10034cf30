"""Hands out simulated time to runs, so that a stack's clock never goes back: not even between campaigns."""

from pathlib import Path

from platformdirs import user_state_path

SECOND = 1_000_000_000
STEP = 10 * SECOND  # runs start on multiples of this, so that a stack's timers meet each run in the same phase
GAP = 5 * SECOND  # at least; enough for most trackers to forget


class Timeline:
    def __init__(self, longest_run: float, outlives_campaign_in_domain: int | None) -> None:
        """With a domain, the time is also kept on disk, for the next campaign that meets the same stack."""
        self._longest = int(longest_run * SECOND)
        self._file: Path | None = None
        self._used = 0
        if outlives_campaign_in_domain is not None:
            folder = user_state_path("closecall", ensure_exists=True)
            self._file = folder / f"clock-of-domain-{outlives_campaign_in_domain}"
            self._file.touch()
            self._used = int(self._file.read_text() or 0) % (2_000_000_000 * SECOND)  # stamps hold 31 bits of seconds

    def reserve(self) -> int:
        """The start of the next run, in ns. Until it `ended`, the run is taken to last as long as it can."""
        start = -((self._used + GAP) // -STEP) * STEP
        self.ended(start + self._longest)
        return start

    def ended(self, end: int) -> None:
        self._used = end
        if self._file:
            draft = self._file.with_suffix(".draft")
            draft.write_text(str(end))
            draft.replace(self._file)

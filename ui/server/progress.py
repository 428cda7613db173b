"""A progress bar for work that turns out to be long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.numerics.arrays import Progress
from ui.experiment.experiment import Reporter

_QUIET_SECONDS = 0.25


@contextmanager
def reporter(name: str) -> Iterator[Reporter]:
    """Each update is also the moment at which Streamlit drops the work for a newer edit."""
    bar, due = st.container(key=f"progress-{name}").empty(), time.monotonic() + _QUIET_SECONDS

    def report(work: str) -> Progress:
        def progress(share: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                bar.progress(min(max(share, 0.0), 1.0), f"{work}…")
                due = time.monotonic() + 0.1

        return progress

    yield report
    bar.empty()

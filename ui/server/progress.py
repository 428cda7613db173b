"""A progress bar for work that turns out to be long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.numerics.arrays import Progress
from ui.experiment.workbench import Reporter

_QUIET_SECONDS = 0.25


@contextmanager
def reporter() -> Iterator[Reporter]:
    """Each update is also the moment at which Streamlit drops the work for a newer edit."""
    bar, due = st.container(key="progress").empty(), time.monotonic() + _QUIET_SECONDS

    def report(work: str) -> Progress:
        def progress(share: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                bar.progress(min(max(share, 0.0), 1.0), f"{work}…")
                due = time.monotonic() + 0.1

        return progress

    yield report
    bar.empty()

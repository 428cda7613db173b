"""Where a problem's minimum is, whether a run has arrived, and what to draw."""

"""Models that are linear in their weights: their losses, exact minima and geometries."""

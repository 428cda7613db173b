"""Models that are linear in their weights: rows to a triangle, the exact fit, lasso."""

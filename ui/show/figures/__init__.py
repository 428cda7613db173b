"""Charts: a plotly figure for what stands still, and layers that the stage draws over it for what moves."""

"""Charts: each is one plotly figure, as plain dictionaries, for the page, a report and a notebook."""

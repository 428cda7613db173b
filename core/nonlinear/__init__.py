"""Formula models and landscapes: the search for their minima."""

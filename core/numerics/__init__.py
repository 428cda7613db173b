"""Arrays, pairs of doubles and distributions."""

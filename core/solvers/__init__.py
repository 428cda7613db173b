"""The exact minimum of each kind of problem."""

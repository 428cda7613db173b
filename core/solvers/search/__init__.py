"""A formula's best fit, from no start."""

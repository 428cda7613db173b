"""What a fit allows one to conclude: errors, tests, influence and cross-validation."""

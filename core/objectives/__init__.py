"""The total loss that optimizers see."""

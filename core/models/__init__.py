"""What a problem predicts: bases, formulas and landscapes."""

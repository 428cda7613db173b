"""Numbers, counts and typed cells, to text and back."""

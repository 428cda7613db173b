"""What a person chose, and the edits to it."""

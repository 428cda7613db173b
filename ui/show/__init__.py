"""What the stage is sent: figures, words and controls."""

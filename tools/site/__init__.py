"""Builds the static site: `python -m tools.site [--lessons FOLDER] [--to FOLDER]`."""

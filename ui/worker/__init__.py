"""The static site's host: the same `reply`, in a web worker."""

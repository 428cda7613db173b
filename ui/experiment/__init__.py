"""A scene, worked out."""

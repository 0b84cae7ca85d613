"""Running work off the main thread."""

"""The version, for the build and for the reports."""

__version__ = "0.1.0"

"""Dialogs. None blocks: each opens, and calls back."""

"""Dataset + Settings → Analysis; the result tables and their wording."""

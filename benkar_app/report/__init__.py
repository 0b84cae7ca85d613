"""Analysis → Excel, Word, PDF, JSON and plain text."""

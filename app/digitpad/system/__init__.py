"""Plumbing that every part may use: shipped files, safe outputs, threads and processes."""

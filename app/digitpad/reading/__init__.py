"""From a page to its text: rows, fields, characters and tables."""

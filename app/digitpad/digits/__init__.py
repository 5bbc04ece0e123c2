"""One picture, one digit."""

"""Training for a client: what it may ask, the process that does it, and what that leaves."""

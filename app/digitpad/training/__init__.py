"""Data sets, recipes, the training loop and reports. The server never imports this."""

"""Recipes, the training loop, scores and reports. It yields events and prints nothing."""

"""Trained networks as files: the weights format, calibration and the catalogue."""

"""The parts of the Python API that make and keep models. `digitpad` gives them their names."""

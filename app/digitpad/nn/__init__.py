"""A neural network from scratch, in NumPy alone. Start reading at `layers.py`."""

"""From bytes to ink to 28x28 pictures. Nothing here knows about a network."""

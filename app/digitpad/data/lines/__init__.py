"""Made-up lines of writing for the line reader. Start reading at `generate.py`."""

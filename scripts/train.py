"""The same as `digitpad train`."""

import sys

from digitpad.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])

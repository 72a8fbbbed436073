"""`python -m deltaphi.cli`."""

from deltaphi.cli.main import main

if __name__ == "__main__":
    main()

"""`python -m react_lite` is the same as `react-lite`."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())

"""Set the course's models up on this computer. `react_lite.local` runs them."""

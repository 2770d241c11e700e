"""Relations: which rows look alike under a set of attributes."""

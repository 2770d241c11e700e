"""Setting our numbers beside those that the three papers publish."""

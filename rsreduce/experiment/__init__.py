"""Cross-validated comparisons: from a config, through tasks, to stored records."""

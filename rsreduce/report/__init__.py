"""Tables, statistics, figures and pages, made from stored records alone."""

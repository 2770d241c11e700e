"""From files and arrays to tables: the catalog, readers and preparation."""

"""One package for each source: its declaration, its tables and its parsers."""

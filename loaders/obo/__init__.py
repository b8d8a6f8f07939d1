"""OBO flat files and OBO Graphs JSON."""

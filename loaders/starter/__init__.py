"""The starter set and the other open ontologies, read out of the catalogue's wheels."""

"""One module for each family of sentence methods."""

"""WordNet's databases, WN-LMF and its files of counts."""

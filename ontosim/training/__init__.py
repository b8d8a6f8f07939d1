"""Training, fitting and evaluating methods."""

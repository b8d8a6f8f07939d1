"""Ragged arrays, the runner of kernels over them, and array files."""

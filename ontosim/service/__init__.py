"""The HTTP API and its page: a thin layer over the Python API."""

"""Users' tables, read as they were really saved, and written so that text stays text."""

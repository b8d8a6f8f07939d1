import pytest

from ontology_store.reader import Database


@pytest.fixture
def stored(built, tmp_path):
    """As `built`, but it returns the store's own rows."""

    def build(format, *sources, **options):
        built(format, *sources, **options)
        return Database(tmp_path / "built.sqlite").ontologies["built"]

    return build

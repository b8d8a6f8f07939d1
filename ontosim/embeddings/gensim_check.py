"""gensim, which a plain install lacks on the newest Python."""

from importlib.util import find_spec

from ontology_store.errors import OntosimError


def check_gensim(job: str) -> None:
    if find_spec("gensim") is None:
        raise OntosimError(
            f"{job} needs gensim, which has no wheel for Python 3.14. Use Python 3.13 or earlier, "
            "or install gensim from source. The methods doc2vec, sif and pieces run without it."
        )

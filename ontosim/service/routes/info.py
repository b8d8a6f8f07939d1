"""What a server offers."""

from fastapi import APIRouter

from measures.concepts import MEASURES
from ontosim.service.backend import UsesBackend
from ontosim.service.schemas import LIMITS, Json

router = APIRouter()


@router.get("/info")
def info(backend: UsesBackend) -> Json:
    """The ontologies, measures, methods and limits."""
    ontologies = {
        name: {"version": o.version, "licence": o.licence, "ic": o.ic_names}
        for name, o in backend.store.items()
    }
    return {
        "ontologies": ontologies,
        "measures": MEASURES,
        "methods": backend.names,
        "limits": LIMITS,
    }

"""What a server offers."""

from fastapi import APIRouter

from measures.concepts import MEASURE_TABLE
from ontosim.service.backend import UsesBackend
from ontosim.service.schemas import LIMITS, Json

router = APIRouter()


@router.get("/info")
def info(backend: UsesBackend) -> Json:
    """The ontologies, measures, methods and limits."""
    ontologies = {
        name: {
            "version": o.version,
            "licence": o.licence,
            "ic": o.ic_names,
            "annotations": o.annotation_names,
        }
        for name, o in backend.store.items()
    }
    return {
        "ontologies": ontologies,
        "measures": list(MEASURE_TABLE),
        "methods": backend.names,
        "limits": LIMITS,
    }


@router.get("/measures")
def measures() -> list[Json]:
    """Each concept measure's range and meaning. `high` is null where the ontology decides it."""
    return [
        {"name": name, "low": 0, "high": row.highest, "summary": row.summary}
        for name, row in MEASURE_TABLE.items()
    ]

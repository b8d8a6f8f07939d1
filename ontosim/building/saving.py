"""A loader's records and their information content go to the store together."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from loaders.files import Progress
from measures import information
from ontology_store.reader import Database, StoredOntology
from ontology_store.records import Record
from ontology_store.writer import BuildReport, editing
from ontosim.support.notices import log_notices

log = logging.getLogger("ontosim")


def save(
    path: Path,
    ontologies: Mapping[str, Iterable[Record]],
    progress: Progress,
    ic_to_come: Collection[str] = (),
) -> list[str]:
    """Write all or none, say what was dropped or lost, and return their names.

    `ic_to_come` names tables of information content that the caller is about to add again.
    """

    def announced(name: str, records: Iterable[Record]) -> Iterator[Record]:
        yield from records
        progress(f"Computing ancestors and information content for {name}", 0, None)

    with editing(path) as editor:
        lost_ic = _lost_ic_notices(path, ontologies, {*information.INTRINSIC, *ic_to_come})
        reports = [
            editor.put_ontology(name, announced(name, records), information.intrinsic)
            for name, records in ontologies.items()
        ]
    with closing(Database(path)) as database:
        for report in reports:
            _log_report(report)
            _warn_of_lost_concepts(database.ontologies[report.name])
    log_notices(lost_ic)
    return list(ontologies)


def _lost_ic_notices(path: Path, names: Iterable[str], restored: Collection[str]) -> list[str]:
    if not path.exists() or not path.stat().st_size:
        return []
    notices = []
    with closing(Database(path)) as database:
        for name in database.ontologies.keys() & names:
            stored = database.ontologies[name]
            for table in stored.ic_names:
                if table not in restored:
                    command = "annotate" if table in stored.annotation_counts else "ic"
                    notices.append(
                        f"The information content {table!r} of {name} went with the old build. "
                        f"Add it again with 'ontosim {command}'."
                    )
    return notices


def _log_report(report: BuildReport) -> None:
    log.info("Built %s: %s concepts, %s edges.", report.name, report.concepts, report.edges)
    if report.dropped:
        log.warning(
            "%s: edges dropped to break cycles: %d (%s). 'ontosim info --json' lists all.",
            report.name,
            len(report.dropped),
            _first_few([f"{child} -> {parent}" for child, parent in report.dropped[:6]]),
        )
    if report.dangling:
        log.warning(
            "%s: dangling ids, kept as nodes though no record describes them: %d (%s).",
            report.name,
            len(report.dangling),
            _first_few(report.dangling),
        )


def _warn_of_lost_concepts(stored: StoredOntology) -> None:
    """Users' names and annotations outlast a rebuild, but the concepts that they name may not."""
    named = {"your synonyms": {name.concept for name in stored.saved_user_names}}
    for collection in stored.annotation_counts:
        members = {id_ for entry in stored.annotations(collection) for id_ in entry.members}
        named[f"the annotations {collection!r}"] = members
    for owner, ids in named.items():
        if lost := sorted(ids - stored.find_ids(ids).keys()):
            log.warning(
                "%s: concepts that %s name, and this build lacks: %d (%s).",
                stored.name,
                owner,
                len(lost),
                _first_few(lost),
            )


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:5]) + (", ..." if len(items) > 5 else "")

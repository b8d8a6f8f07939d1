"""All that the store holds on one term's concepts."""

from collections.abc import Collection

import numpy as np

from ontology_store.reader import StoredOntology
from ontology_store.records import Rank
from ontosim.concepts import graph
from ontosim.concepts.cross_references import cross_references
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import ConceptDetails


def details(
    hierarchy: Hierarchy, term: Resolved, ic: str, ontologies: Collection[StoredOntology]
) -> list[ConceptDetails]:
    stored, taxonomy, numbers = term.stored, term.stored.taxonomy, term.numbers.values.tolist()
    rows, definitions = stored.concepts(numbers), stored.definitions(numbers)
    relations = graph.relations(stored, [row.id for row in rows.values()])
    found = []
    for number in numbers:
        row, nodes = rows[number], taxonomy.concept_nodes.row(number)
        names, alt_ids = stored.names_of(number), stored.alt_ids_of(number)
        keys = [node.key for node in stored.nodes(nodes).values()]
        parents = taxonomy.parents.take(nodes).values
        children = taxonomy.parents.rows()[np.isin(taxonomy.parents.values, nodes)]
        found.append(
            ConceptDetails(
                id=row.id,
                name=row.name,
                synonyms=[name.text for name in names if Rank.LABEL < name.rank < Rank.NARROWER],
                alt_ids=[id_ for id_ in alt_ids if id_ not in keys],
                types=row.types,
                positions=[] if keys == [row.id] else keys,
                parents=list(dict.fromkeys(hierarchy.concepts_at(parents))),
                children=list(dict.fromkeys(hierarchy.concepts_at(children))),
                depth=int(taxonomy.depth[nodes].max()),
                ic=float(stored.ic(ic)[nodes].max()),
                definition=definitions.get(number, ""),
                relations=relations[row.id],
                cross_references=cross_references(stored, number, alt_ids, ontologies),
            )
        )
    return found

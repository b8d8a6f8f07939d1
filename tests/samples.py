"""Tiny ontologies, made up for the tests, in the real file formats."""

from xml.sax.saxutils import escape

# The BIOSSES paper's worked example.
ANTIBIOTICS = {
    "root": [],
    "antibiotic": ["root"],
    "beta-lactams": ["antibiotic"],
    "cephem": ["beta-lactams"],
    "penam": ["beta-lactams"],
    "ampicillin": ["penam"],
    "protein": ["root"],
    "enzyme": ["protein"],
}
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> fever'
DESCRIPTORS = [
    ("D900001", "Body Regions", [], ["A01"]),
    ("D900002", "Face", [], ["A01.100"]),
    ("D900003", "Eye", [], ["A01.100.100", "A09.100"]),
    ("D900004", "Eyebrows", [], ["A01.100.100.100"]),
    ("D900005", "Sense Organs", [], ["A09"]),
    ("D900006", "Retina", [], ["A09.100.100"]),
    ("D900007", "Cats", ["Cat"], ["B01"]),
    ("D900008", "Vascular Diseases", [], ["C14"]),
    ("D900009", "Myocardial Infarction", ["Heart Attack"], ["C14.100"]),
    ("D900010", "Stroke", [], ["C14.200"]),
    ("D900011", "Hypotension", [], ["C14.300"]),
    ("D900012", "Hypertension", [], ["C14.400"]),
    ("D900013", "Hemorrhage", [], ["C14.500"]),
    ("D900014", "Neoplasms", ["Tumor"], ["C04"]),
    ("D900015", "Lung Neoplasms", ["Lung Tumor"], ["C04.100"]),
    ("D900016", "Down Syndrome", [], ["C16"]),
    ("D900017", "Acquired Immunodeficiency Syndrome", ["AIDS"], ["C20"]),
    ("D900018", "Analgesics", [], ["D27"]),
    ("D900019", "Aspirin", ["Acetylsalicylic Acid"], ["D27.100"]),
    ("D900020", "NF-kappa B", [], ["D12"]),
    ("D900021", "Teaching Aids", ["Aids"], ["J01"]),
    ("D900022", "Female", [], []),
    ("D900023", MARKUP, [], ["C14.600"]),
    ("D900024", "Atrial Flutter", [], ["C14.700"]),
]
GENES = {"G:1": ["WAS"], "G:2": ["CAT"], "G:3": ["KRAS"], "G:4": ["BRCA1"], "G:5": ["MIF"]}
# Each synset's words and the places of its hypernyms in the same list.
WORDNET = {
    "noun": [
        ("entity", []),
        ("animal", [0]),
        ("pet", [1]),
        ("dog hound", [2]),
        ("cat", [2]),
        ("mouse", [1]),
        ("device", [0]),
        ("mouse", [6]),
        ("patient", [0]),
    ],
    "verb": [
        ("move", []),
        ("run", [0]),
        ("walk", [0]),
        ("show", []),
        ("restrain", [5]),
        ("inhibit", [4]),
    ],
    "adj": [("big large", []), ("green", [])],
}


def obo(parents, names=None):
    stanzas = ["format-version: 1.2\ndata-version: test"]
    for id_, ups in parents.items():
        name, *synonyms = (names or {}).get(id_, [id_])
        clauses = [f"id: {id_}", f"name: {name}", *(f"is_a: {up} ! a comment" for up in ups)]
        clauses += [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
        stanzas.append("\n".join(["[Term]", *clauses]))
    return "\n\n".join(stanzas) + "\n"


def mesh_xml(descriptors=DESCRIPTORS):
    records = []
    for id_, name, terms, numbers in descriptors:
        trees = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in numbers)
        entries = "".join(
            f"<Term><String>{escape(term)}</String></Term>" for term in [name, *terms]
        )
        records.append(
            f"<DescriptorRecord><DescriptorUI>{id_}</DescriptorUI>"
            f"<DescriptorName><String>{escape(name)}</String></DescriptorName>"
            "<SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo>"
            "<DescriptorUI>D999999</DescriptorUI>"
            "</DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>"
            f"<TreeNumberList>{trees}</TreeNumberList>"
            f"<ConceptList><Concept><TermList>{entries}</TermList></Concept></ConceptList>"
            "</DescriptorRecord>\n"
        )
    return (
        f'<?xml version="1.0"?>\n<DescriptorRecordSet>\n{"".join(records)}</DescriptorRecordSet>\n'
    )


def write_wordnet(folder):
    folder.mkdir()
    for part, synsets in WORDNET.items():
        letter, senses = part[0], {}
        data = ["  1 WordNet 0.1 Copyright by nobody\n"]
        for offset, (words, ups) in enumerate(synsets):
            listed = " ".join(f"{word} 0" for word in words.split())
            pointers = "".join(f" @ {up:08} {letter} 0000" for up in ups)
            data.append(
                f"{offset:08} 00 {letter} {len(words.split()):02x} {listed} {len(ups):03}{pointers} | a gloss\n"
            )
            for word in words.split():
                senses.setdefault(word, []).append(f"{offset:08}")
        index = (f"{w} {letter} {len(s)} 0 {len(s)} 0 {' '.join(s)}\n" for w, s in senses.items())
        (folder / f"data.{part}").write_text("".join(data))
        (folder / f"index.{part}").write_text("".join(index))
    (folder / "noun.exc").write_text("mice mouse\n")
    (folder / "verb.exc").write_text("shown show\nran run\n")
    return folder


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def build_small_store(folder):
    import ontosim

    store = folder / "store.sqlite"
    ontosim.build("wordnet", write_wordnet(folder / "dict"), store=store)
    ontosim.build("mesh", write(folder / "desc2024.xml", mesh_xml()), store=store)
    ontosim.build(
        "obo", write(folder / "genes.obo", obo({id_: [] for id_ in GENES}, GENES)), store=store
    )
    ontosim.build("obo", write(folder / "drugs.obo", obo(ANTIBIOTICS)), store=store)
    return store

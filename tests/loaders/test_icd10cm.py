import pytest

import ontosim
from loaders.icd10cm import Code
from loaders.mesh.tree import MeshRecord
from loaders.starter import icd_to_mesh
from loaders.starter.borrowed_names import BorrowedNames

TABULAR = """<ICD10CM.tabular><version>2026</version><chapter><name>19</name>
<desc>Injuries (S00-T88)</desc><section id="S70-S79"><desc>Injuries to the hip (S70-S79)</desc>
<diag><name>S72</name><desc>Fracture of femur</desc>
<sevenChrDef><extension char="A">initial encounter</extension></sevenChrDef>
<diag><name>S72.0</name><desc>Fracture of (upper) neck</desc>
<inclusionTerm><note>Broken hip NOS</note></inclusionTerm></diag>
</diag></section></chapter></ICD10CM.tabular>"""


def test_the_tabular_list(built):
    icd = built("icd10cm", TABULAR)
    assert list(icd.to_networkx()) == ["S00-T88", "S70-S79", "S72", "S72.0", "S72.0XXA"]
    assert icd.lookup("S720XXA")[0].name == "Fracture of (upper) neck, initial encounter"
    assert icd.pairs(["broken hip", "fracture of neck"], ["S720", "S72"]).tolist() == [1, 1 / 2]
    assert icd.version == "2026"
    with pytest.raises(ontosim.InputError, match="0 tabular lists"):
        built("icd10cm", "<other/>")


@pytest.mark.parametrize(
    ("id_", "title", "expected"),
    [
        ("S1.0", "Fracture of femur, unspecified", ("MESH:D2", "exact")),
        ("S1.0", "Displaced fracture of left femur", ("MESH:D2", "broader")),
        ("S1.0", "Crack with ulcer", ("MESH:D1", "broader")),  # the parent's, and not Ulcer
        ("Z1.0", "Family history of ulcer", None),
        ("L1.0", "Ulcer and rash", None),
        ("L1.0", "Non-ulcer dyspepsia", None),
    ],
)
def test_a_code_maps_to_the_same_concept_or_a_broader_one(monkeypatch, id_, title, expected):
    monkeypatch.setattr(icd_to_mesh, "own_table", lambda name: [])
    records = [
        MeshRecord("D1", "Fractures", tree_numbers=["C26"]),
        MeshRecord("D2", "Femoral Fractures", tree_numbers=["C26.100"]),
        MeshRecord("D3", "Ulcer", tree_numbers=["C23"]),
    ]
    names = BorrowedNames({record.id: record for record in records})
    codes = [Code("S1", "Fracture", None, ""), Code(id_, title, id_[:2], "")]
    found = icd_to_mesh.IcdMapper(names, {"femoral": "femur"}, {}).cross_references(codes)
    assert {xref.concept: xref[1:] for xref in found}.get(id_) == expected

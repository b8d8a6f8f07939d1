import datetime
import gzip
import http.server
import threading

import pytest

import ontosim
from tests import samples

SUPPLEMENT = """<SupplementalRecordSet><SupplementalRecord>
<SupplementalRecordUI>C900001</SupplementalRecordUI>
<SupplementalRecordName><String>inventin</String></SupplementalRecordName>
<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D900019</DescriptorUI>
</DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
</SupplementalRecord></SupplementalRecordSet>"""
ASCII_SUPPLEMENT = (
    "*NEWRECORD\nNM = inventin\nSY = inventine|EN|NRW\nHM = *Aspirin/*analogs\nUI = C900001\n"
)
ASCII = "\n".join(
    "\n".join(
        [
            "*NEWRECORD",
            f"MH = {name}",
            *(f"ENTRY = {t}|T047|NON" for t in terms),
            *(f"MN = {n}" for n in numbers),
            f"UI = {id_}\n",
        ]
    )
    for id_, name, terms, numbers in samples.DESCRIPTORS
)
TREES = "".join(
    f"{name};{number}\n" for _, name, _, numbers in samples.DESCRIPTORS for number in numbers
)
SAVED = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [samples.mesh_xml(), ASCII, TREES], ids=["xml", "ascii", "mtrees"])
def test_every_format_scores_over_tree_positions(built, text, saved):
    mesh = built("mesh", SAVED[saved](text))
    # Merged into one node, Eye would put these two three nodes apart.
    assert mesh.similarity("Eyebrows", "Retina") == 1 / 8
    assert mesh.similarity("Eye", "Retina") == mesh.similarity("Eye", "Eyebrows") == 1 / 2
    assert mesh.explain("Eye", "Stroke").ancestor.name == "MeSH"
    assert mesh.lookup("A09.100")[0].positions[-1] == "A01.100.100"


@pytest.mark.parametrize("files", [(SUPPLEMENT, samples.mesh_xml()), (ASCII, ASCII_SUPPLEMENT)])
def test_a_supplementary_record_hangs_under_its_descriptor(built, files):
    assert built("mesh", *files).similarity("C900001", "Acetylsalicylic Acid") == 1 / 2


def test_a_descriptor_with_no_tree_number_is_outside(small):
    assert small["mesh"].similarity("Female", "Eye") == 0
    assert small["mesh"].similarity("Female", "Female") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (samples.mesh_xml()[:-300], "cut off"),
        (gzip.compress(samples.mesh_xml().encode())[:-30], "cut off"),
        (ASCII[:-4], r"line \d+: a record lacks a whole id"),
        (TREES[:-3], r"line \d+: expected Name;TreeNumber"),
        ("<!DOCTYPE html><html>Not found</html>", "HTML page"),
        (samples.obo(samples.ANTIBIOTICS), "is not MeSH"),
        (
            '<!DOCTYPE x [<!ENTITY a "aaaa">]><DescriptorRecordSet>&a;</DescriptorRecordSet>',
            "never expanded",
        ),
        ("<DescriptorRecordSet>" + "<a>" * 500, "over 200 deep"),
    ],
    ids=range(8),
)
def test_bad_files_are_named(built, content, message):
    with pytest.raises(ontosim.InputError, match=f"input0.*{message}"):
        built("mesh", content)


@pytest.fixture
def nlm(monkeypatch):
    """A stand-in for NLM, which answers for a missing file with a page and status 200."""
    files, asked = {}, []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            body, length = files.get(self.path, (b"<html>Not here</html>", 21))
            self.send_response(200)
            self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ONTOSIM_MESH_URL", address)
        yield address, files, asked
        server.shutdown()


def test_a_dtd_is_never_fetched(built, nlm):
    address, _, asked = nlm
    declared = samples.mesh_xml().replace(
        "?>", f'?><!DOCTYPE DescriptorRecordSet SYSTEM "{address}/a.dtd">'
    )
    assert built("mesh", declared).similarity("Eye", "Face") == 1 / 2
    assert asked == []


def test_downloading_tries_both_folders_and_a_cut_download_harms_nothing(run, nlm, tmp_path):
    _, files, _ = nlm
    for name, text in (("desc", samples.mesh_xml()), ("supp", SUPPLEMENT)):
        packed = gzip.compress(text.encode())
        files[f"/2025/xmlmesh/{name}2025.gz"] = (packed, len(packed))
    command = ("build", "mesh", "--download", "--store", store := tmp_path / "store", "--year")
    run(*command, 2025)
    assert ontosim.open(store)["mesh"].similarity("inventin", "aspirin") == 1 / 2
    assert ontosim.open(store)["mesh"].version == "2025"
    before = store.read_bytes()
    assert "has no desc2024.gz" in run.fails(*command, 2024)
    files["/2025/xmlmesh/supp2025.gz"] = (packed[:50], len(packed))
    assert "supp2025.gz failed" in run.fails(*command, 2025)
    assert store.read_bytes() == before


def test_downloading_an_early_year_and_one_that_is_not_yet_published(run, nlm, tmp_path):
    _, files, _ = nlm
    this_year = datetime.date.today().year
    for name, text in (("desc", samples.mesh_xml()), ("supp", SUPPLEMENT)):
        for path in (
            f"1999-2010/xmlmesh/{name}2005.xml",
            f"MESH_FILES/xmlmesh/{name}{this_year - 1}.gz",
        ):
            files[f"/{path}"] = (text.encode(), len(text.encode()))
    command = ("build", "mesh", "--download", "--store", store := tmp_path / "store")
    run(*command, "--year", 2005)
    assert ontosim.open(store)["mesh"].version == "2005"
    assert f"MeSH {this_year} is not published yet" in run(*command).stderr
    assert ontosim.open(store)["mesh"].version == str(this_year - 1)
    assert "may not be published yet" in run.fails(*command, "--year", this_year)


def test_ascii_files_keep_notes_actions_and_trade_names(stored):
    details = "MH = Aspirin\nMS = A salicylate.\nPA = Analgesics\nENTRY = Ecotrin|T109|TRD|NRW\n"
    mesh = stored("mesh", ASCII.replace("MH = Aspirin\n", details))
    (name,) = mesh.find_names(["ecotrin"])["ecotrin"]
    assert (name.kind, mesh.definitions([name.concept])) == ("brand", {18: "A salicylate."})
    assert mesh.relations_from(["D900019"]) == [
        ("D900019", "pharmacological_action", "D900018", False)
    ]


def test_real_xml_keeps_scope_notes_and_actions(stored, data):
    mesh = stored("mesh", data / "mesh" / "desc_samples.xml")
    assert mesh.definitions([0])[0].startswith("An ionophorous, polyether antibiotic")
    assert ("D000001", "pharmacological_action", "D000900", False) in mesh.relations_from(
        ["D000001"]
    )


def test_real_samples(built, data):
    folder = data / "mesh"
    mesh = built("mesh", folder / "desc_samples.xml", folder / "supp_samples.xml")
    assert mesh.lookup("A-23187")[0].id == "D000001"
    assert built("mesh", folder / "desc2020_sample.xml", folder / "supp2020_sample.xml").lookup(
        "red yeast rice"
    )
    assert built("mesh", folder / "d_ascii_sample.bin").lookup("Paludism")[0].positions == [
        "C03.752.530",
        "C23.996.660",
    ]
    trees = built("mesh", folder / "mtrees2021.bin.gz")
    assert trees.explain("Eyebrows", "Sense Organs").ancestor.name == "Anatomy"

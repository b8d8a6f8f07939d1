"""The real pip, held to a local folder of wheels."""

import hashlib
import subprocess
import zipfile

import pytest

import ontosim
from loaders import catalogue
from ontosim.building.wheel_download import fetch_wheels
from tests.conftest import COMMAND


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    source = tmp_path / "sample-1.0-py3-none-any.whl"
    with zipfile.ZipFile(source, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n"
        archive.writestr("sample-1.0.dist-info/METADATA", metadata)
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("ONTOSIM_CACHE", str(tmp_path / "cache"))
    return catalogue.Wheel(
        "sample", "1.0", 1, hashlib.sha256(source.read_bytes()).hexdigest(), "a test"
    )


def test_offline_the_first_run_says_what_to_copy_where(wheel, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOSIM_STORE", str(tmp_path / "store"))
    done = subprocess.run([*COMMAND, "concepts", "a", "b"], capture_output=True, text=True)
    assert done.returncode == 1 and "89 MB" in done.stderr
    error = done.stderr.splitlines()[-1]
    assert all(needed.file_name in error for needed in catalogue.STARTER_WHEELS)
    assert str(tmp_path / "cache" / "downloads") in error
    assert not (tmp_path / "store").exists()


def test_a_wrong_checksum_is_refused(wheel):
    with pytest.raises(ontosim.OntosimError, match="checksum is wrong"):
        fetch_wheels(wheel._replace(sha256="0" * 64))


@pytest.mark.parametrize("set_by", ["environment", "configuration"])
def test_a_cut_wheel_is_replaced_whatever_pip_is_told_to_require(
    wheel, tmp_path, monkeypatch, set_by
):
    constraints = tmp_path / "constraints.txt"
    constraints.write_text(f"sample==2.0\nother==1.0 --hash=sha256:{'1' * 64}\n")
    if set_by == "environment":
        monkeypatch.setenv("PIP_REQUIRE_HASHES", "1")
        monkeypatch.setenv("PIP_CONSTRAINT", str(constraints))
    else:
        (tmp_path / "pip.conf").write_text(
            f"[global]\nrequire-hashes=1\nconstraint={constraints}\n"
        )
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    kept = tmp_path / "cache" / "downloads" / wheel.file_name
    kept.parent.mkdir(parents=True)
    kept.write_bytes(b"PK")
    assert fetch_wheels(wheel) == [kept]
    assert kept.read_bytes() == (tmp_path / wheel.file_name).read_bytes()

import gzip
from pathlib import Path

import pytest

CHAINS = (Path(__file__).parent / "peer" / "chains.data").read_text()
STYLES = """units real
atom_style full
pair_style lj/cut 5
bond_style zero
angle_style zero
dihedral_style zero
improper_style zero
"""


def rewritten(brisk, content, name="given", commands=""):
    (brisk.folder / name).write_bytes(content)
    brisk.run(f"{STYLES}read_data {name}\n{commands}\nwrite_data written")
    return (brisk.folder / "written").read_bytes()


def test_a_written_file_reads_back_exactly(brisk):
    stir = "displace_atoms all random 30 30 30 1\nvelocity all create 300 2\npair_coeff 1 1 $(1/3) $(PI)"
    first = rewritten(brisk, CHAINS.encode(), commands=stir)
    assert b" 3.141592653589793\n" in first
    assert rewritten(brisk, first) == first


def test_explicit_cross_terms_survive_a_round_trip(brisk):
    report = 'run 0\nprint "@ $(pe)"\n'
    (brisk.folder / "given").write_text(CHAINS)
    before = brisk.printed(f"{STYLES}read_data given\npair_coeff 1 2 0.7 2.1 4.5\nwrite_data out\n{report}")
    assert brisk.printed(f"{STYLES}read_data out\n{report}") == before


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t").strip(),
        lambda text: "\ufeff" + text.replace("-", "\u2212").replace(" ", "\u00a0"),
        lambda text: text.replace("\n\n", "\n").replace("\n3 1 1", "\n\n# a remark\n3 1 1"),
        lambda text: text.replace("16.5", "1.65D+01"),
    ],
    ids=["crlf", "tabs", "typeset", "blank lines", "fortran"],
)
def test_files_as_people_save_them(brisk, change):
    assert rewritten(brisk, change(CHAINS).encode()) == rewritten(brisk, CHAINS.encode())


def test_gzip(brisk):
    assert rewritten(brisk, gzip.compress(CHAINS.encode()), "given.gz") == rewritten(brisk, CHAINS.encode())


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("7 atoms", "6 atoms", "9 2 1 0.25", "goes on past the 6 line(s)"),
        ("7 atoms", "8 atoms", "Velocities", "ends after 7 line(s)"),
        ("8 2 1 0.25", "2 2 1 0.25", "2 2 1 0.25", "the atom ID 2 is in use already, on line 49"),
        ("8 0 0.002", "9 0 0.002", "9 0 0.002", "an earlier line"),
        ("3.25 6.5", "3,25 6.5", "4 1 2", "write decimals with a point"),
        ("3.25 6.5", "nan 6.5", "4 1 2", "must be a number"),
        ("3.25 6.5", "1e30 6.5", "4 1 2", "box lengths away"),
        ("5.75 0 0 0", "5.75", "4 1 2", "has 7 columns where 10 are expected"),
        ("4 1 2 -0.25", "4 1 3 -0.25", "4 1 3", "the atom type must be from 1 to 2"),
        ("5 1 8 9", "5 1 8 6", "5 1 8 6", "no atom has this ID"),
        ("5 1 8 9", "5 1 8 8", "5 1 8 8", "names this atom twice"),
        ("Atoms # full", "Atoms # charge", "Atoms", 'put "atom_style charge" before read_data'),
        ("Velocities", "Velocites", "Velocites", 'the nearest name is "Velocities"'),
        ("0 12 zlo", "12 0 zlo", "12 0 zlo", "must be above the lower"),
        ("1 impropers", "1 impropers\n3 ellipsoids", "3 ellipsoids", "not supported"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(brisk, old, new, at, message):
    text = CHAINS.replace(old, new)
    (brisk.folder / "given").write_text(text)
    line = next(number for number, row in enumerate(text.splitlines(), 1) if row.startswith(at))
    error = brisk.error(STYLES + "read_data given")
    assert error.startswith(f"ERROR: given:{line}: ")
    assert message in error


def test_a_file_cut_at_any_line_after_its_counts_is_refused(brisk):
    lines = CHAINS.splitlines(keepends=True)
    for kept in range(4, len(lines), 3):
        (brisk.folder / "given").write_text("".join(lines[:kept]))
        assert brisk.error(STYLES + "read_data given").startswith("ERROR: given:")


def test_a_repeated_pair_cannot_stand_in_for_a_missing_one(brisk):
    pairs = "".join(f"{pair} 1 1\n" for pair in ["1 1", "1 2", "1 2", "2 2", "2 3", "3 3"])
    (brisk.folder / "given").write_text(f"title\n\n3 atom types\n\nPairIJ Coeffs\n\n{pairs}")
    assert "given:9: PairIJ Coeffs: an earlier line" in brisk.error("pair_style lj/cut 2.5\nread_data given")

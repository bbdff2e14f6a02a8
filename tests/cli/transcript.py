#!/usr/bin/env python3
"""Record what LAMMPS gives for scripts in peer/, as the .expected files that test_peer.py compares Brisk with.

usage: transcript.py LMP SCRIPT...
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPORTS = re.compile(r"@|Created|Deleted|Lattice spacing|\d+ atoms in group| +\d+ settings made")


def screen_lines(screen: str) -> list[str]:
    """Thermo tables, counts that commands report, and printed lines that start with @."""
    lines = []
    in_table = False
    for line in screen.splitlines():
        in_table = in_table and not line.startswith("Loop time")
        if (in_table and not line.startswith("WARNING")) or REPORTS.match(line):
            lines.append(line.partition("CPU =")[0])
        in_table = in_table or line.startswith("Per MPI rank")
    return lines


def transcript(program: list[str], script: Path) -> list[str]:
    """Run a script, and return its screen lines and the files that it wrote as *.out."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(script.parent, Path(scratch) / "run")
        result = subprocess.run([*program, "-in", script.name], cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode:
            raise RuntimeError(result.stdout[-500:] + result.stderr)
        lines = screen_lines(result.stdout)
        for path in sorted(folder.glob("*.out")):
            written = path.read_text().splitlines()
            lines += [f"--- {path.name}", *(line for line in written if not line.startswith("LAMMPS data file"))]
    return [line.rstrip() for line in lines]


if __name__ == "__main__":
    for name in sys.argv[2:]:
        Path(name).with_suffix(".expected").write_text("\n".join(transcript([sys.argv[1]], Path(name))) + "\n")

import os
import subprocess
from pathlib import Path

import pytest

CRYSTAL = """\
lattice fcc 0.8442
region box block 0 3 0 3 0 3
create_box 2 box
create_atoms 1 box
mass * 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
"""


class Brisk:
    """Runs the program in a folder of its own."""

    def __init__(self, folder):
        self.program = Path(os.environ["BRISK"]).resolve()
        self.folder = folder

    def call(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
        return subprocess.run([self.program, *arguments], cwd=self.folder, text=True, check=False, **options)

    def start(self, *arguments, **options):
        return subprocess.Popen([self.program, *arguments], cwd=self.folder, **options)

    def attempt(self, script, *arguments, **options):
        (self.folder / "in.test").write_text(script)
        return self.call("lmp", "-in", "in.test", *arguments, **options)

    def run(self, script, *arguments):
        """The screen's output of a script that must succeed."""
        result = self.attempt(script, *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def mdrun(self, *arguments, **options):
        """The screen's output of a GROMACS input that must succeed. Its files are out.*."""
        result = self.call("mdrun", *arguments, "-deffnm", "out", **options)
        assert result.returncode == 0, result.stderr
        return result.stderr

    def printed(self, script, *arguments):
        """What follows the @ in lines that start with one."""
        return [line[1:].strip() for line in self.run(script, *arguments).splitlines() if line.startswith("@")]

    def error(self, script, *arguments, **options):
        """The message of a script that must fail."""
        result = self.attempt(script, *arguments, **options)
        assert result.returncode == 1, result.stdout
        return result.stderr


@pytest.fixture
def brisk(tmp_path):
    return Brisk(tmp_path)


@pytest.fixture
def crystal():
    """Seven lines that set up 108 Lennard-Jones atoms."""
    return CRYSTAL

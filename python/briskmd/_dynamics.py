"""Whole simulations."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import RLock
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from briskmd import _core
from briskmd._arguments import Options, Reals, as_vectors, core_options

File: TypeAlias = str | os.PathLike[str]


class Dynamics:
    """A simulation in its input's units, made by `lammps` or `gromacs`. Arrays are copies, in the order of atom IDs."""

    def __init__(self, core: _core.Dynamics) -> None:
        self._unlocked = core
        self._lock = RLock()
        self._is_busy = False

    @classmethod
    def lammps(
        cls,
        script: File | None = None,
        *,
        variables: Mapping[str, object] | None = None,
        log: File | None = None,
        options: Options | None = None,
    ) -> "Dynamics":
        """Carries out a script, runs included, or starts with nothing. `variables` are as with -var."""
        if script and log and os.path.exists(log) and os.path.samefile(script, log):
            raise ValueError(f'"{script}" is the script, and would be overwritten by the log')
        flags = ["-log", os.fspath(log)] if log else []
        for name, value in (variables or {}).items():
            flags += ["-var", name, str(value)]
        dynamics = cls(_core.Dynamics.lammps(flags, core_options(options)))
        if script is not None:
            dynamics.execute_file(script)
        return dynamics

    @classmethod
    def gromacs(
        cls,
        run_input: File | None = None,
        *,
        mdp: File | None = None,
        coordinates: File | None = None,
        topology: File | None = None,
        index: File | None = None,
        restraints: File | None = None,
        checkpoint: File | None = None,
        maxwarn: int = 0,
        options: Options | None = None,
    ) -> "Dynamics":
        """Loads a .tpr file, or the files that grompp takes. It takes no step yet, and writes no files."""
        files = {
            "-s": run_input,
            "-f": mdp,
            "-c": coordinates,
            "-p": topology,
            "-n": index,
            "-r": restraints,
            "-t": checkpoint,
        }
        flags = [word for flag, path in files.items() if path is not None for word in (flag, os.fspath(path))]
        return cls(_core.Dynamics.gromacs([*flags, "-maxwarn", str(maxwarn)], core_options(options)))

    @contextmanager
    def _turn(self) -> Iterator[_core.Dynamics]:
        """Other threads wait. A signal handler cannot, since it runs in the midst of this thread's call."""
        with self._lock:
            if self._is_busy:
                raise _core.Error("this simulation is in the midst of a step")
            self._is_busy = True
            try:
                yield self._unlocked
            finally:
                self._is_busy = False

    def execute(self, commands: str) -> None:
        """Carries out lines of a LAMMPS script."""
        with self._turn() as core:
            core.execute(commands)

    def execute_file(self, script: File) -> None:
        with self._turn() as core:
            core.execute_file(os.fspath(script))

    def run(self, steps: int, callback: Callable[["Dynamics"], bool | None] | None = None, every: int = 100) -> None:
        """Takes steps. `callback` follows `every` so many, may change the atoms, and ends the run by giving False."""

        def between() -> bool:
            self._is_busy = False
            answer = callback(self) if callback else None
            self._is_busy = True
            return answer is None or bool(answer)

        with self._turn() as core:
            core.run(steps, every if callback else max(steps, 1), between)

    def evaluate(self, what: str) -> float:
        """The present value of a LAMMPS formula, such as "pe", or of a GROMACS energy term, such as "Potential"."""
        with self._turn() as core:
            return core.evaluate(what)

    @property
    def thermo(self) -> dict[str, Reals]:
        """The thermo table or the energy terms so far, by heading."""
        with self._turn() as core:
            return core.thermo()

    def clear_thermo(self) -> None:
        with self._turn() as core:
            core.clear_thermo()

    @property
    def step(self) -> int:
        with self._turn() as core:
            return core.step()

    @property
    def cell(self) -> Reals:
        """The edges, as rows."""
        with self._turn() as core:
            return np.array(core.edges())

    @property
    def origin(self) -> Reals:
        with self._turn() as core:
            return np.array(core.origin())

    @property
    def periodic(self) -> list[bool]:
        with self._turn() as core:
            return core.periodic()

    @property
    def ids(self) -> NDArray[np.int64]:
        with self._turn() as core:
            return core.ids()

    @property
    def positions(self) -> Reals:
        """Wrapped into the cell. To change them, assign a whole array."""
        with self._turn() as core:
            return _read_only(core.positions(False))

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        with self._turn() as core:
            core.set_positions(as_vectors(values, "positions"))

    @property
    def unwrapped_positions(self) -> Reals:
        with self._turn() as core:
            return core.positions(True)

    @property
    def velocities(self) -> Reals:
        """To change them, assign a whole array."""
        with self._turn() as core:
            return _read_only(core.velocities())

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        with self._turn() as core:
            core.set_velocities(as_vectors(values, "velocities"))

    @property
    def forces(self) -> Reals:
        with self._turn() as core:
            return core.forces()


def _read_only(copy: Reals) -> Reals:
    """A write to the copy would not reach the simulation, so it fails instead."""
    copy.flags.writeable = False
    return copy

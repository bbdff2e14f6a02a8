#pragma once

namespace brisk {

constexpr const char* bench_help =
    R"(The input may also be named by the flags of brisk lmp (-in, -var) or brisk mdrun (-s, or -f, -c and -p).
Of a script, the first run that has steps is timed. The input's output files are not written.
--backend, --kernel, --lists and --threads-per-list take several values between commas.

Examples:
  brisk bench in.melt
  brisk bench md.tpr --backend cuda --kernel tile,supercluster --json
  brisk bench -in in.melt -var n 40 --kernel atom --threads-per-list 1,4,32)";

constexpr const char* mdbench_help = R"(Flags of MD-Bench:
  -p, --params FILE      Lines of "key value"; later flags override them
  -f lj|eam              The force field; lj by default
  -i FILE                Atoms from a .dmp, .gro or .pdb file instead of a lattice
  -e FILE                The funcfl file of eam
  -n, --nsteps N         200 by default
  -nx N  -ny N  -nz N    Lattice cells; 32 by default
  -half 0|1              Full or half lists; by default the fastest
  -r, --radius R         The cut-off; 2.5 by default
  -s, --skin R           Accepted, with no effect: no pair is ever missed
  --freq GHZ             Also report cycles for each pair
  --vtk NAME  --xtc FILE Write the positions every x_out_every steps

Examples:
  brisk bench mdbench
  brisk bench mdbench -nx 64 -ny 64 -nz 64 --kernel cluster -half 1
  brisk bench mdbench -f eam -e Cu_u3.eam)";

constexpr const char* lavamd_help = R"(Flags of lavaMD:
  -boxes1d N    Boxes along an edge, of 100 particles each; 1 by default
  -cores N      As --threads

Example:
  brisk bench lavamd -boxes1d 10 --seed 7 --output result.txt)";

}  // namespace brisk

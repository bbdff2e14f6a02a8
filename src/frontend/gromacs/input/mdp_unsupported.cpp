#include "frontend/gromacs/input/mdp_unsupported.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace brisk::gromacs {
namespace {

struct Feature {
    std::string_view key, name;
    std::string_view details;  ///< Keys that matter only if the feature is on.
};

constexpr Feature features[] = {
    {"mts", "multiple time stepping", "mts-*"},
    {"free-energy", "a free-energy calculation",
     "couple-* init-lambda* init-wl-* delta-lambda foreign-lambda fep-lambdas mass-lambdas coul-lambdas vdw-lambdas "
     "bonded-lambdas restraint-lambdas temperature-lambdas calc-lambda-neighbors nstdhdl dhdl-* separate-dhdl-file "
     "dh-hist-* sc-alpha sc-power sc-r-power sc-sigma sc-coul sc-function sc-gapsys-* nstexpanded lmc-* mc-temperature "
     "wl-* weight-equil-* weight-c-range mininum-var-min nst-transition-matrix symmetrized-transition-matrix"},
    {"simulated-tempering", "simulated tempering", "simulated-tempering-scaling sim-temp-*"},
    {"pull", "the pull code", "pull*"},
    {"awh", "the accelerated weight histogram method", "awh*"},
    {"rotation", "enforced rotation", "rot-*"},
    {"nwall", "a wall", "wall-*"},
    {"disre", "restraining distances", "disre-* nstdisreout"},
    {"orire", "restraining orientations", "orire-* nstorireout"},
    {"accelerate", "constant acceleration", "acc-grps"},
    {"cos-acceleration", "cosine acceleration"},
    {"deform", "deforming the box", "deform-init-flow"},
    {"swapcoords", "swapping ions",
     "swap-frequency split-group* massw-split* solvent-group cyl0-* cyl1-* coupl-steps iontype* threshold "
     "bulk-offset*"},
    {"morse", "turning bonds into Morse potentials"},
    {"energygrp-excl", "excluding pairs of energy groups"},
    {"energygrp-table", "a tabulated pair potential"},
    {"implicit-solvent", "implicit solvent", "gb-* nstgbradii rgbradii sa-algorithm sa-surface-tension"},
    {"adress", "adaptive resolution", "adress*"},
    {"QMMM", "QM/MM",
     "QMMM-grps QMMMscheme QMmethod QMbasis QMcharge QMmult SH CASorbitals CASelectrons SAon SAoff SAsteps "
     "MMChargeScaleFactor bOPT bTS"},
    {"qmmm-cp2k-active", "QM/MM", "qmmm-cp2k-*"},
    {"density-guided-simulation-active", "density fitting", "density-guided-simulation-*"},
    {"colvars-active", "Colvars", "colvars-*"},
    {"nnpot-active", "a neural network potential", "nnpot-*"},
    {"fmm-backend", "the fast multipole method", "fmm-*"},
};

constexpr std::string_view idle_keys =
    "title cpp domain-decomposition ns-type nstcheckpoint optimize-fft rlistlong nstcalclr andersen-seed dihre "
    "dihre-fc "
    "dihre-tau nstdihreout niter fcstep rtpi table-extension rcoulomb-switch shake-sor IMD-group user1-grps user2-grps "
    "userint* userreal*";

bool means_off(const std::string& word) {
    const std::string plain = plain_key(word);
    return plain == "no" || plain == "false" || plain == "inactive" || parse_real(word) == 0.0;
}

}  // namespace

void read_remaining_keys(MdpFile& file) {
    for (const Feature& feature : features) {
        if (!std::ranges::all_of(file.words(feature.key), means_off)) {
            file.refuse(feature.key, feature.name);
        }
        file.ignore(feature.details);
    }
    for (const std::string_view key : {"E-x", "E-xt", "E-y", "E-yt", "E-z", "E-zt"}) {
        if (!std::ranges::all_of(file.words(key), means_off)) {
            file.report(Severity::error, key,
                        fmt::format("{} is obsolete; write electric-field-{} = E0 omega t0 sigma", key, key[2]));
        }
    }
    file.ignore(idle_keys);
}

}  // namespace brisk::gromacs

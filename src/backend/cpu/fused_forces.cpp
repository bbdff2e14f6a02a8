#include "backend/cpu/fused_forces.h"

#include <algorithm>

namespace brisk::cpu {
namespace {

bool is_uniform(const PairLayer& layer) {
    return layer.cutoff.is_uniform() && std::ranges::all_of(layer.parameters, &PairColumn::is_uniform);
}

}  // namespace

template <class Real>
FusedForces<Real>::FusedForces(ForceSite<Real>& site) : site_(site) {
    const ForceField& force_field = site.system.force_field;
    const PairLayer* lennard_jones = nullptr;
    const PairLayer* coulomb = nullptr;
    for (const PairLayer& layer : force_field.pair_layers) {
        const bool is_lennard_jones = std::holds_alternative<LennardJones>(layer.form);
        const PairLayer*& role = is_lennard_jones ? lennard_jones : coulomb;
        if (role != nullptr || modifier_changes_force(layer) ||
            !(is_lennard_jones || (layer.acts_on_charges() && is_uniform(layer)))) {
            return;
        }
        role = &layer;
    }
    if (lennard_jones == nullptr) {
        return;
    }
    const FusedKernels<Real>& kernels = site.kernels.fused;
    const bool has_few_types = force_field.type_count <= most_fused_types;
    if (coulomb == nullptr && is_uniform(*lennard_jones)) {
        kernel_ = kernels.one_type;
    } else if (coulomb == nullptr && has_few_types) {
        kernel_ = kernels.few_types;
    } else if (has_few_types && kernels.with_coulomb != nullptr) {
        kernel_ = kernels.with_coulomb[coulomb->form.index()];
        set_coulomb(*coulomb);
    }
    set_lennard_jones(*lennard_jones);
}

template <class Real>
void FusedForces<Real>::set_lennard_jones(const PairLayer& layer) {
    const int type_count = site_.system.force_field.type_count;
    for (int i = 0; i < std::min(type_count, most_fused_types); ++i) {
        for (int j = 0; j < std::min(type_count, most_fused_types); ++j) {
            const std::size_t row = static_cast<std::size_t>(i) * type_count + j;
            common_job_.lennard_jones[0][i][j] = layer.parameters[0][row];
            common_job_.lennard_jones[1][i][j] = layer.parameters[1][row];
            common_job_.lennard_jones[2][i][j] = squared_cutoff_in<Real>(layer.cutoff[row]);
        }
    }
}

template <class Real>
void FusedForces<Real>::set_coulomb(const PairLayer& layer) {
    for (const PairColumn& column : layer.parameters) {
        coulomb_parameters_.push_back(column[0]);
    }
    common_job_.coulomb_squared_cutoff = squared_cutoff_in<Real>(layer.cutoff[0]);
    common_job_.coulomb_constant = site_.system.force_field.coulomb_constant;
}

template <class Real>
void FusedForces<Real>::add(int domain, const TileList& list, Span rows) const {
    FusedJob<Real> job = common_job_;
    job.geometry = site_.neighbourhood.geometry(domain);
    job.rows = rows;
    job.list = list.rows();
    job.sums = site_.forces.sums(domain);
    job.types = site_.types.at(domain);
    job.coulomb_parameters = coulomb_parameters_.data();
    job.spline_pieces = site_.spline_pieces.data();
    job.charges = site_.charges.at(domain);
    kernel_(job);
}

template class FusedForces<float>;
template class FusedForces<double>;

}  // namespace brisk::cpu

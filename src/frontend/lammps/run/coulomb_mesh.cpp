#include "frontend/lammps/run/coulomb_mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/script/console.h"
#include "model/column_builder.h"
#include "model/instance_builder.h"
#include "model/system.h"
#include "physics/bonded/registry.h"
#include "plan/long_range/mesh_growth.h"

namespace brisk::lammps {
namespace {

/// Within the margin that both kinds of sum keep to the stated accuracy.
bool is_near(double a, double b) { return std::abs(a - b) <= 0.02 * b; }

/// The sum takes all special pairs as excluded, so those with a weight get that share of the bare force back.
void add_weighted_pairs(System& system, const std::array<double, 3>& weights) {
    InstanceBuilder builder(form_index<ListedForm, ExplicitPair>);
    for (std::int32_t i = 0; i < std::ssize(system.types); ++i) {
        for (const SpecialPartner& partner : system.special_pairs.of(i)) {
            const double charges = weights[partner.bonds_apart - 1] * system.charges[i] * system.charges[partner.atom];
            if (partner.atom > i && charges != 0) {
                builder.add(std::array{i, partner.atom},
                            flatten(ExplicitPair::prepare(0, 0, system.force_field.coulomb_constant * charges)));
            }
        }
    }
    if (ListedTerms list{std::move(builder).finish()}; list.size() > 0) {
        list.group_pair = 0;
        system.listed_terms.push_back(std::move(list));
    }
}

}  // namespace

bool parts_matter(const Job& job) {
    return job.pair.long_range.request().beta > 0 || !job.world.topology.exclusions.empty() ||
           std::ranges::any_of(job.computes, &Compute::splits_coulomb);
}

bool CoulombMesh::Occasion::is_like(const Occasion& other) const {
    return request == other.request && cutoff == other.cutoff && is_near(strength, other.strength) &&
           is_near(edges.x, other.edges.x) && is_near(edges.y, other.edges.y) && is_near(edges.z, other.edges.z);
}

bool CoulombMesh::repays_search(const World& world) const {
    // The search takes as long as a few hundred steps of a small system, and no longer for a large one.
    return atom_steps_ > 2e5 + 100 * std::min(static_cast<double>(world.atoms.size()), 6000.0);
}

bool CoulombMesh::wants_renewal(const Job& job, const Outlook& outlook) {
    if (!job.pair.long_range.is_on()) {
        return false;
    }
    atom_steps_ += static_cast<double>(job.world.atoms.size()) * static_cast<double>(outlook.steps);
    if (!occasion_) {
        return false;
    }
    Occasion now = *occasion_;
    now.edges = edge_lengths(job.world.domain.box());
    return !now.is_like(*occasion_) || (has_put_off_search_ && repays_search(job.world));
}

void CoulombMesh::add(const Job& job, const Outlook& outlook, const EwaldPairs& pairs, System& system,
                      const State& state) {
    const KspaceRequest& request = job.pair.long_range.request();
    const EwaldSettings& settings = pairs.settings;
    const std::vector<double>& q = system.charges;
    const Occasion now{request, settings.cutoff, edge_lengths(state.box),
                       system.force_field.coulomb_constant * std::inner_product(q.begin(), q.end(), q.begin(), 0.0)};
    if (!searched_ || !now.is_like(occasion_.value())) {
        occasion_ = now;
        searched_.reset();
    }
    has_put_off_search_ = false;
    if (!request.is_computed) {
        return;
    }
    CoulombSum sum{
        .stated = {settings.cutoff, std::erfc(settings.beta * settings.cutoff), settings.size, settings.order},
        .is_slab = request.is_slab,
        .wish = wish_,
        .parts_matter = parts_matter(job),
        .height_factor = request.slab_factor,
        .is_mesh_only = !pairs.are_left_to_sum};
    const bool is_free = pairs.are_left_to_sum &&
                         (wish_ == SplittingWish::prolate || (wish_ == SplittingWish::automatic && !sum.parts_matter));
    has_put_off_search_ = is_free && wish_ == SplittingWish::automatic && !searched_ && !repays_search(job.world);
    const bool searches = is_free && !has_put_off_search_ && !searched_;
    if (searches) {
        sum.costs = outlook.uses_gpu() ? gpu_mesh_costs : cpu_mesh_costs;
    } else if (is_free && searched_ && searched_->prolate) {
        sum.earlier = searched_->prolate;
    } else {
        sum.wish = SplittingWish::gaussian;
    }
    const LongRangeChoice choice = add_coulomb_sum(system, state, sum);
    if (searches) {
        searched_ = choice;
        atom_steps_ = 0;
    }
    if (pairs.are_left_to_sum) {
        add_weighted_pairs(system, job.world.topology.special.coulomb);
    }
    if (std::string text = choice.describe(); text != description_) {
        job.console.write(fmt::format("Electrostatics: {}\n", text));
        description_ = std::move(text);
    }
}

}  // namespace brisk::lammps

#include "backend/cpu/molecular/molecular_forces.h"

#include <algorithm>
#include <cmath>

#include "backend/cpu/rank.h"
#include "plan/site_placement.h"
#include "plan/step_traits.h"

namespace brisk::cpu {
namespace {

/// Their forces stay in the first-level cache while all kinds are added.
constexpr std::size_t atoms_per_sum = 512;

std::int32_t first_non_finite(const std::vector<Vec3d>& forces, Span atoms) {
    for (std::size_t atom = atoms.begin; atom < atoms.end; ++atom) {
        if (!std::isfinite(squared_length(forces[atom]))) {
            return static_cast<std::int32_t>(atom);
        }
    }
    return no_atom;
}

}  // namespace

template <class Real>
MolecularForces<Real>::MolecularForces(const Kernels<Real>& kernels, Team& team, const System& system,
                                       const State& state, const StepPlan& plan, const std::optional<FixedLives>& lives,
                                       StepTimes& times)
    : team_(team),
      system_(system),
      seen_system_(team.rank() != nullptr ? team.rank()->job().seen_system : system),
      times_(times),
      box_(state.box),
      shares_(share_sites(team, system)),
      flexible_(kernels.listed, team, seen_system_, false),
      rigid_(kernels.listed, team, seen_system_, true),
      always_needs_rigid_(needs_rigid_terms(plan)),
      forces_(seen_system_.atom_count() + 1),
      domains_(team.size()) {
    State with_ghosts{.step = state.step, .box = state.box};
    if (team.rank() != nullptr) {
        seen_positions_.resize(forces_.size());
        see(state.positions);
        with_ghosts.positions = seen_positions_;
        with_ghosts.velocities = state.velocities;
        with_ghosts.velocities.resize(seen_positions_.size());
        team.rank()->ghosts().fetch(std::span{with_ghosts.velocities});
    }
    for (PairPart& part : split_pair_work(seen_system_, team)) {
        parts_.emplace_back(kernels, team, seen_system_, std::move(part), team.rank() != nullptr ? with_ghosts : state,
                            plan, lives);
    }
}

template <class Real>
const Vec3d* MolecularForces<Real>::seen(const std::vector<Vec3d>& positions) const {
    return (team_.rank() != nullptr ? seen_positions_ : positions).data();
}

template <class Real>
void MolecularForces<Real>::see(const std::vector<Vec3d>& positions) {
    std::copy_n(positions.begin(), system_.atom_count(), seen_positions_.begin());
    team_.rank()->ghosts().fetch_positions(box_, seen_positions_);
}

template <class Real>
void MolecularForces<Real>::set_box(const Box& box) {
    box_ = box;
    for (PartForces<Real>& part : parts_) {
        part.set_box(box);
    }
}

template <class Real>
void MolecularForces<Real>::follow(std::vector<Vec3d>& positions, double squared_step, bool is_jump) {
    if (!system_.virtual_sites.empty()) {
        team_.for_each_domain([&](int domain) { place_sites(shares_[domain].levels, box_, positions); });
    }
    if (team_.rank() != nullptr) {
        times_.charge(&StepTimes::update);
        see(positions);
        times_.charge(&StepTimes::ghosts);
    }
    team_.for_each_domain([&](int domain) {
        for (PartForces<Real>& part : parts_) {
            part.follow(domain, seen(positions));
        }
    });
    times_.charge(&StepTimes::update);
    for (PartForces<Real>& part : parts_) {
        part.renew_lists(seen(positions), squared_step, is_jump);
    }
    times_.charge(&StepTimes::search);
}

template <class Real>
void MolecularForces<Real>::compute(const std::vector<Vec3d>& positions, std::int64_t step, Fields wanted,
                                    bool only_virial) {
    computed_ = wanted;
    has_rigid_ = always_needs_rigid_ || wanted.needs_energy() || wanted.forces;
    Fields of_pairs = wanted;
    of_pairs.totals = wanted.totals && !only_virial;
    for (PartForces<Real>& part : parts_) {
        part.compute_pairs(of_pairs, only_virial, [&](int domain) {
            if (domain == 0) {
                times_.charge(&StepTimes::pruning);
            }
        });
        times_.charge(&StepTimes::pairs);
        if (const std::int32_t atom = part.density_past_table(); atom != no_atom) {
            throw AtomFault(AtomFault::Kind::density_past_table, atom, step);
        }
        part.compute_meshes(seen(positions), wanted);
        times_.charge(&StepTimes::mesh);
    }
    team_.for_each_domain([&](int domain) {
        flexible_.compute(domain, box_, seen(positions), wanted);
        if (has_rigid_) {
            rigid_.compute(domain, box_, seen(positions), wanted);
        }
        if (domain == 0) {
            times_.charge(&StepTimes::listed);
        }
        for (PartForces<Real>& part : parts_) {
            part.finish(domain);
        }
    });
    site_virials_.assign(wanted.atom_virials ? seen_system_.atom_count() : 0, {});
    if (team_.rank() != nullptr) {
        team_.for_each_domain([&](int domain) { sum(team_.share(seen_system_.atom_count(), domain)); });
        times_.charge(&StepTimes::sums);
        team_.rank()->ghosts().fold(std::span{forces_});
        times_.charge(&StepTimes::ghosts);
    }
    team_.for_each_domain([&](int domain) {
        if (team_.rank() == nullptr) {
            sum(shares_[domain].atoms);
        }
        complete(domain, positions, wanted.needs_energy() || wanted.forces);
    });
    times_.charge(&StepTimes::sums);
    for (const Domain& domain : domains_) {
        if (domain.non_finite_force != no_atom) {
            throw AtomFault(AtomFault::Kind::non_finite_force, domain.non_finite_force, step);
        }
    }
}

template <class Real>
void MolecularForces<Real>::sum(Span all) {
    for (Span atoms{0, all.begin}; atoms.end < all.end;) {
        atoms = {atoms.end, std::min(atoms.end + atoms_per_sum, all.end)};
        std::fill_n(&forces_[atoms.begin], atoms.size(), Vec3d{});
        for (const PartForces<Real>& part : parts_) {
            part.add_forces(atoms, forces_.data());
        }
        flexible_.add_forces(atoms, forces_.data());
        if (has_rigid_) {
            rigid_.add_forces(atoms, forces_.data());
        }
    }
}

template <class Real>
void MolecularForces<Real>::complete(int domain, const std::vector<Vec3d>& positions, bool checks) {
    const SiteShare& share = shares_[domain];
    domains_[domain].non_finite_force = checks ? first_non_finite(forces_, share.atoms) : no_atom;
    domains_[domain].site_virial = spread_site_forces(share.levels, box_, positions, forces_, site_virials_);
}

template <class Real>
void MolecularForces<Real>::require_finite(std::int64_t step) const {
    if (const std::int32_t atom = first_non_finite(forces_, {0, system_.atom_count()}); atom != no_atom) {
        throw AtomFault(AtomFault::Kind::non_finite_force, atom, step);
    }
}

template <class Real>
Frame MolecularForces<Real>::energies(Fields wanted) const {
    const Fields fields{.totals = wanted.totals && computed_.totals,
                        .atom_energies = wanted.atom_energies && computed_.atom_energies,
                        .atom_virials = wanted.atom_virials && computed_.atom_virials};
    Frame frame;
    if (wanted.totals) {
        frame.totals.listed.resize(seen_system_.listed_terms.size());
        frame.totals.meshes.resize(seen_system_.meshes.size());
        frame.totals.group_pairs.resize(square(system_.energy_group_count));
        for (const Domain& domain : domains_) {
            frame.totals.virial += domain.site_virial;
        }
    }
    frame.atom_energies.resize(fields.atom_energies ? seen_system_.atom_count() : 0);
    if (fields.atom_virials) {
        frame.atom_virials = site_virials_;
    }
    for (const PartForces<Real>& part : parts_) {
        part.add_to(frame, fields);
    }
    flexible_.add_to(frame, fields);
    if (has_rigid_) {
        rigid_.add_to(frame, fields);
    }
    if (team_.rank() != nullptr) {
        complete_over_ranks(frame, fields);
    }
    return frame;
}

template <class Real>
void MolecularForces<Real>::complete_over_ranks(Frame& frame, Fields fields) const {
    const auto fold = [&](auto& values) {
        team_.rank()->ghosts().fold(std::span{values});
        values.resize(system_.atom_count());
    };
    if (fields.atom_energies) {
        fold(frame.atom_energies);
    }
    if (fields.atom_virials) {
        fold(frame.atom_virials);
    }
    if (Totals& totals = frame.totals; fields.totals) {
        const SplitEnergy of_pairs = sum_over_ranks(team_, SplitEnergy{totals.van_der_waals, totals.coulomb});
        totals.van_der_waals = of_pairs.other;
        totals.coulomb = of_pairs.coulomb;
        totals.virial = sum_over_ranks(team_, totals.virial);
        add_over_ranks(team_, totals.listed);
        add_over_ranks(team_, totals.meshes);
        add_over_ranks(team_, totals.group_pairs);
    }
}

template <class Real>
std::vector<ListedPair> MolecularForces<Real>::listed_pairs() const {
    const auto by_atoms = [](const ListedPair& a, const ListedPair& b) {
        return std::tie(a.i, a.j) < std::tie(b.i, b.j);
    };
    const double same_image = square(1e-4 * system_.force_field.cutoff());
    std::vector<ListedPair> pairs;
    for (const PartForces<Real>& part : parts_) {
        std::ranges::sort(pairs, by_atoms);
        std::vector<ListedPair> more = part.listed_pairs();
        std::erase_if(more, [&](const ListedPair& pair) {
            const auto [first, last] = std::equal_range(pairs.begin(), pairs.end(), pair, by_atoms);
            return std::any_of(first, last, [&](const ListedPair& known) {
                return squared_length(known.separation - pair.separation) < same_image;
            });
        });
        pairs.insert(pairs.end(), more.begin(), more.end());
    }
    return pairs;
}

template <class Real>
PairWork MolecularForces<Real>::pair_work() const {
    PairWork sum;
    for (const PartForces<Real>& part : parts_) {
        const PairWork work = part.pair_work();
        sum.pairs_computed += work.pairs_computed;
        sum.list_bytes += work.list_bytes;
    }
    return sum;
}

template class MolecularForces<float>;
template class MolecularForces<double>;

}  // namespace brisk::cpu

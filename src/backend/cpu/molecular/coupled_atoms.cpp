#include "backend/cpu/molecular/coupled_atoms.h"

#include "backend/cpu/rank.h"

namespace brisk::cpu {

CoupledAtoms::CoupledAtoms(Team& team, const System& system, const Protocol& protocol, const CouplingPlan& couplings)
    : team_(team), system_(system), couplings_(couplings), runs_(team.size()) {
    team.for_each_domain([&](int domain) {
        std::vector<Run>& runs = runs_[domain];
        const Span share = team.share(system.atom_count(), domain);
        for (std::size_t atom = share.begin; atom < share.end; ++atom) {
            const Run next{{atom, atom},
                           bath_of(protocol, atom),
                           couplings.in_use().momentum_removal ? momentum_group_of(protocol, atom) : 0,
                           mobility_of(system, protocol, atom)};
            if (runs.empty() || runs.back().bath != next.bath || runs.back().momentum_group != next.momentum_group ||
                runs.back().mobility != next.mobility) {
                runs.push_back(next);
            }
            ++runs.back().atoms.end;
        }
    });
}

template <class Visit>
void CoupledAtoms::for_each_run(const Visit& visit) {
    team_.for_each_domain([&](int domain) {
        for (const Run& run : runs_[domain]) {
            visit(run);
        }
    });
}

CouplingSums<double> CoupledAtoms::measure(const std::vector<Vec3d>& velocities) {
    std::vector<CouplingSums<double>> parts(team_.size());
    team_.for_each_domain([&](int domain) {
        CouplingSums<double> sums = couplings_.empty_sums();
        for (const Run& run : runs_[domain]) {
            Tensor twice_kinetic;
            Vec3d momentum;
            for (std::size_t atom = run.atoms.begin; atom < run.atoms.end; ++atom) {
                const Vec3d own_momentum = system_.masses[atom] * velocities[atom];
                twice_kinetic += outer(own_momentum, velocities[atom]);
                momentum += own_momentum;
            }
            sums.twice_kinetic_by_bath[run.bath] += twice_kinetic;
            sums.momenta[run.momentum_group] += momentum;
        }
        parts[domain] = std::move(sums);
    });
    CouplingSums<double> all = couplings_.empty_sums();
    for (const CouplingSums<double>& part : parts) {
        for (std::size_t bath = 0; bath < all.twice_kinetic_by_bath.size(); ++bath) {
            all.twice_kinetic_by_bath[bath] += part.twice_kinetic_by_bath[bath];
        }
        for (std::size_t group = 0; group < all.momenta.size(); ++group) {
            all.momenta[group] += part.momenta[group];
        }
    }
    add_over_ranks(team_, all.twice_kinetic_by_bath);
    add_over_ranks(team_, all.momenta);
    for (const Tensor& of_bath : all.twice_kinetic_by_bath) {
        all.twice_kinetic += of_bath;
    }
    return all;
}

void CoupledAtoms::rescale_velocities(const Rescaling<double>& rescaling, std::vector<Vec3d>& velocities) {
    for_each_run([&](const Run run) {
        const Vec3d drift = rescaling.drifts[run.momentum_group];
        const double factor = rescaling.factors[run.bath];
        const Triangular<double> strain = rescaling.velocity_strain;
        for (std::size_t atom = run.atoms.begin; atom < run.atoms.end; ++atom) {
            velocities[atom] = rescaled_velocity(velocities[atom], drift, factor, strain, run.mobility);
        }
    });
}

void CoupledAtoms::rescale_positions(const Rescaling<double>& rescaling, const Box& box,
                                     std::vector<Vec3d>& positions) {
    for_each_run([&](const Run run) {
        const Vec3d origin = box.origin;
        const Triangular<double> strain = rescaling.position_strain;
        const bool is_held = run.mobility != Vec3d{1, 1, 1};
        for (std::size_t atom = run.atoms.begin; atom < run.atoms.end; ++atom) {
            // Of a frozen atom it is the image in the box that is held.
            Vec3d held = positions[atom];
            if (Vec3i image; is_held && system_.masses[atom] > 0) {
                box.wrap(held, image);
            }
            positions[atom] += rescaling_shift(held - origin, strain, run.mobility) + strain * (positions[atom] - held);
        }
    });
}

}  // namespace brisk::cpu

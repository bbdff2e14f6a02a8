#include <cmath>
#include <numeric>

#include "backend/cpu/forces.h"
#include "backend/cpu/program/atom_store.h"
#include "backend/cpu/snapshot.h"
#include "base/stopwatch.h"

namespace brisk::cpu {
namespace {

template <class Real>
class ClusteredStore : public AtomStore {
public:
    ClusteredStore(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                   const StepPlan& plan)
        : team_(team),
          neighbourhood_(kernels, team, system, state, plan),
          forces_(kernels, team, system, neighbourhood_, plan),
          has_new_forces_(team.size()),
          moves_(team.size()) {}

    void list_atoms(int domain, std::vector<std::int32_t>& atoms) const override {
        const Span owned = neighbourhood_.atoms().owned_by(domain);
        atoms.resize(owned.size() * cluster_size);
        for (std::size_t local = 0; local < owned.size(); ++local) {
            std::ranges::copy(neighbourhood_.atoms().clusters[owned.begin + local].atom.lane,
                              &atoms[local * cluster_size]);
        }
    }

    AtomArrays open(int domain) override {
        Atoms& atoms = neighbourhood_.atoms();
        const bool is_new = has_new_forces_[domain] != 0;
        if (is_new) {
            has_new_forces_[domain] = 0;
        }
        return {atoms.clusters.data() + atoms.owned_by(domain).begin,
                is_new ? forces_.finish(domain) : forces_.finished(domain)};
    }

    void track(int domain) override { moves_[domain] = neighbourhood_.track(domain); }

    bool is_in_order() const override { return false; }
    const std::vector<Vec3i>& images() const override { return neighbourhood_.atoms().images; }
    void set_box(const Box& box) override { neighbourhood_.set_box(box); }

    bool renew_lists(double longest_move) override {
        moves_[0].squared_step = square(longest_move);
        seconds_.update += clock_.lap();
        const bool searches = neighbourhood_.note_step(moves_);
        if (searches) {
            neighbourhood_.search();
            forces_.note_new_clusters();
            seconds_.search += clock_.lap();
        }
        return searches;
    }

    bool try_reload(const State& state) override {
        if (state.box.periodic != neighbourhood_.atoms().box.periodic) {
            return false;
        }
        if (neighbourhood_.jump_to(state)) {
            forces_.note_new_clusters();
        }
        return true;
    }

    void compute_forces(std::int64_t step, Fields wanted, Reads reads) override {
        wanted.totals = wanted.totals || reads == Reads::energy;
        forces_.compute(wanted, reads == Reads::virial, [&](int domain) {
            neighbourhood_.refresh(domain);
            if (domain == 0) {
                seconds_.pruning += clock_.lap();
            }
        });
        std::ranges::fill(has_new_forces_, 1);
        seconds_.forces += clock_.lap();
        std::int32_t first = no_atom;
        for (const auto& domain : forces_.site().domains) {
            first = earlier_atom(first, domain.density_past_table);
        }
        if (first != no_atom) {
            throw AtomFault(AtomFault::Kind::density_past_table, first, step);
        }
    }

    bool has_complete_forces() const override { return has_new_forces_[0] == 0; }

    Totals totals() const override {
        Totals totals;
        forces_.site().add_totals(totals);
        return totals;
    }

    void require_finite_forces(std::int64_t step) const override {
        std::vector<std::int32_t> firsts(team_.size(), no_atom);
        team_.for_each_domain([&](int domain) {
            neighbourhood_.atoms().for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
                const Quad<Real>* force = forces_.site().forces.at(domain, local);
                if (!std::isfinite(squared_length(Vec3d{force[0][slot], force[1][slot], force[2][slot]}))) {
                    firsts[domain] = earlier_atom(firsts[domain], cluster.atom[slot]);
                }
            });
        });
        if (const std::int32_t first = std::accumulate(firsts.begin(), firsts.end(), no_atom, earlier_atom);
            first != no_atom) {
            throw AtomFault(AtomFault::Kind::non_finite_force, first, step);
        }
    }

    Frame snapshot(Fields wanted) override { return take_snapshot(team_, forces_.site(), wanted); }
    std::vector<ListedPair> listed_pairs() const override { return neighbourhood_.listed_pairs(); }
    PairWork pair_work() const override { return neighbourhood_.pair_work(); }

    BackendStatistics statistics() const override {
        return {.stages = {{"Forces", seconds_.forces},
                           {"Search", seconds_.search},
                           {"Pruning", seconds_.pruning},
                           {"Update", seconds_.update}},
                .list_builds = neighbourhood_.schedule().searches(),
                .skin = neighbourhood_.schedule().search_skin()};
    }

    void reset_times() override { seconds_ = {}; }

    void set_timing(bool is_on) override {
        const double since = clock_.lap();
        seconds_.update += is_on ? 0 : since;
    }

private:
    Team& team_;
    Neighbourhood<Real> neighbourhood_;
    Forces<Real> forces_;
    std::vector<char> has_new_forces_;
    std::vector<MotionResult> moves_;

    Stopwatch clock_;
    struct {
        double forces = 0, search = 0, pruning = 0, update = 0;
    } seconds_;
};

}  // namespace

template <class Real>
std::unique_ptr<AtomStore> make_clustered_store(const Kernels<Real>& kernels, Team& team, const System& system,
                                                const State& state, const StepPlan& plan) {
    return std::make_unique<ClusteredStore<Real>>(kernels, team, system, state, plan);
}

template std::unique_ptr<AtomStore> make_clustered_store(const Kernels<float>&, Team&, const System&, const State&,
                                                         const StepPlan&);
template std::unique_ptr<AtomStore> make_clustered_store(const Kernels<double>&, Team&, const System&, const State&,
                                                         const StepPlan&);

}  // namespace brisk::cpu

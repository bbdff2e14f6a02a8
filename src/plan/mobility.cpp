#include "plan/mobility.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <random>
#include <unordered_map>

#include "plan/constructed_site.h"

namespace brisk {
namespace {

/// Of each kind. A rarer kind counts as not caged at all.
constexpr std::size_t cage_samples = 48;

/// The two heaviest atoms that an atom is constrained to.
struct Tether {
    std::int32_t partner = -1;
    float length = 0;
    float mass = 0, second_mass = 0;
};

std::vector<Tether> tethers_of(const System& system) {
    std::vector<Tether> tethers(system.atom_count());
    const auto tie = [&](Tether& tether, std::int32_t partner, double length) {
        const auto mass = static_cast<float>(system.masses[partner]);
        if (mass > tether.mass) {
            tether = {partner, static_cast<float>(length), mass, tether.mass};
        } else if (partner != tether.partner) {
            tether.second_mass = std::max(tether.second_mass, mass);
        }
    };
    for (const Constraint& constraint : system.constraints) {
        tie(tethers[constraint.first], constraint.second, constraint.length);
        tie(tethers[constraint.second], constraint.first, constraint.length);
    }
    return tethers;
}

/// Keeps the exponent and three bits.
std::uint64_t coarse(double value) { return std::bit_cast<std::uint64_t>(value) >> 49; }

class Classifier {
public:
    Classifier(const System& system, const State& state)
        : system_(system), state_(state), result_{.kind_of_atom = std::vector<std::int32_t>(system.atom_count())} {}

    /// A constrained atom and the heaviest of its partners are taken for a dumb-bell. A second partner hinders one of
    /// the two ways to swing; the free one counts double, as the longest moves are its own.
    void add_atoms(const std::array<GroupMask, 3>& frozen) {
        const std::vector<Tether> tethers = tethers_of(system_);
        for (std::int32_t atom = 0; atom < std::ssize(tethers); ++atom) {
            const double mass = system_.masses[atom];
            const auto holds = [&](GroupMask groups) { return (system_.groups[atom] & groups) != 0; };
            if (mass == 0 || std::ranges::all_of(frozen, holds)) {
                assign(atom, {}, std::nullopt);
                continue;
            }
            const Tether& tether = tethers[atom];
            const double centre = 1 / (mass + tether.mass);
            const double lever = tether.mass * centre;
            const double swing = lever * (2 / mass + 1 / (mass + tether.second_mass)) / 3;
            assign(atom, {centre, swing, lever * tether.length},
                   DumbBell{atom, tether.partner < 0 ? atom : tether.partner});
        }
    }

    void add_sites(const WeightedSites& weighted) {
        for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
            double inverse_mass = 0;
            for (std::size_t k = weighted.starts[index]; k < weighted.starts[index + 1]; ++k) {
                inverse_mass += square(weighted.weights[k]) * mean_inverse_mass(weighted.parents[k]);
            }
            assign(weighted.sites[index], {.centre = inverse_mass}, host(weighted.parents[weighted.starts[index]]));
        }
    }

    /// A constructed site swings about its first parent, as fast as the others' motion turns it.
    template <class Form>
    void add_sites(const FormInstances& sites) {
        for (std::size_t index = 0; index < sites.size(); ++index) {
            const auto site = site_at<Form>(sites, index, state_.box, state_.positions);
            const double of_first = mean_inverse_mass(site.atoms[1]);
            double inverse_mass = 0;
            for (Vec3d on_first : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
                const auto shares = Form::spread(site.arms, on_first, site.parameters);
                for (std::size_t k = 0; k < shares.size(); ++k) {
                    inverse_mass += squared_length(shares[k]) * mean_inverse_mass(site.atoms[k + 2]) / 3;
                    on_first -= shares[k];
                }
                inverse_mass += squared_length(on_first) * of_first / 3;
            }
            assign(site.atoms[0],
                   {of_first, 1.5 * std::max(inverse_mass - of_first, 0.0),
                    std::sqrt(squared_length(Form::place(site.arms, site.parameters)))},
                   host(site.atoms[1]));
        }
    }

    MobilityKinds finish() && {
        result_.atom_counts.resize(result_.kinds.size());
        for (const std::int32_t kind : result_.kind_of_atom) {
            ++result_.atom_counts[kind];
        }
        std::vector<std::vector<DumbBell>> sets;
        for (Reservoir& reservoir : reservoirs_) {
            sets.push_back(reservoir.offered < cage_samples ? std::vector<DumbBell>() : std::move(reservoir.samples));
        }
        const std::vector<Cage> cages = typical_cages(system_, state_, sets);
        for (std::size_t kind = 0; kind < cages.size(); ++kind) {
            result_.kinds[kind].cage = cages[kind];
        }
        return std::move(result_);
    }

private:
    /// Keeps a fair sample of what it is offered.
    struct Reservoir {
        std::vector<DumbBell> samples;
        std::size_t offered = 0;
        std::minstd_rand random;

        void offer(const DumbBell& bell) {
            if (++offered <= cage_samples) {
                samples.push_back(bell);
            } else if (const std::size_t place = random() % offered; place < cage_samples) {
                samples[place] = bell;
            }
        }
    };

    /// A site is caged with its first parent.
    std::optional<DumbBell> host(std::int32_t parent) const {
        return system_.masses[parent] > 0 ? std::optional(DumbBell{parent, parent}) : std::nullopt;
    }

    double mean_inverse_mass(std::size_t atom) const {
        const Mobility& mobility = result_.kinds[result_.kind_of_atom[atom]];
        return mobility.centre + mobility.swing * (2.0 / 3);
    }

    void assign(std::size_t atom, const Mobility& mobility, const std::optional<DumbBell>& body) {
        const std::uint64_t key = coarse(mobility.centre) << 32 | coarse(mobility.swing) << 16 | coarse(mobility.arm);
        const auto [entry, is_new] = kind_by_key_.try_emplace(key, result_.kinds.size());
        Mobility& kind = is_new ? result_.kinds.emplace_back() : result_.kinds[entry->second];
        kind = {std::max(kind.centre, mobility.centre), std::max(kind.swing, mobility.swing),
                std::max(kind.arm, mobility.arm)};
        result_.kind_of_atom[atom] = entry->second;
        reservoirs_.resize(result_.kinds.size());
        if (body) {
            reservoirs_[entry->second].offer(*body);
        }
    }

    const System& system_;
    const State& state_;
    MobilityKinds result_;
    std::vector<Reservoir> reservoirs_;  ///< For each kind.
    std::unordered_map<std::uint64_t, std::int32_t> kind_by_key_;
};

}  // namespace

MobilityKinds classify_mobilities(const System& system, const State& state, const Protocol& protocol) {
    Classifier classifier(system, state);
    classifier.add_atoms(protocol.frozen);
    for (const SiteLevel& level : system.virtual_sites) {
        classifier.add_sites(level.weighted);
        for (const FormInstances& sites : level.constructed) {
            visit_form<SiteForm>(sites.form, [&]<class Form>(Form) { classifier.add_sites<Form>(sites); });
        }
    }
    return std::move(classifier).finish();
}

}  // namespace brisk

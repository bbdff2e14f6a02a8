// The computes of the temp family. Each bias is one template, which measures both snapshots and programs.

#include "frontend/lammps/compute/temperature.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/compute/tensor_components.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/setting.h"

namespace brisk::lammps {
namespace {

template <class Real>
Vec3<Real> times(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class Real>
Vec3<Real> per_mass(const Vec3<Real>& momentum, const Real& mass) {
    return select(mass > 0.0, 1.0 / mass, Real(0.0)) * momentum;
}

/// What a compute refers to, resolved for one run.
struct Sources {
    Groups group;
    double removed_dof;
    double held_dof;  ///< By fixes.
    std::string region_id;
    CompiledRegion region;
    std::shared_ptr<const LateBox> flow;
};

/// A compute's atoms in a snapshot. ProgramSample has the same members.
struct SnapshotSample {
    using Real = double;
    using Atom = std::size_t;
    using Field = std::function<Vec3d(const Atom&)>;

    const Snapshot& now;
    const Sources& sources;

    const World& world() const { return now.world; }
    Vec3d position(Atom atom) const { return now.positions[atom]; }
    auto fractions() const {
        return [*this, box = now.domain.box()](Atom atom) { return box.to_fractional(position(atom)); };
    }
    Cell<double> flow() const { return sources.flow->rates->in(now); }
    auto region() const {
        return
            [*this, shape = *sources.region.at(now)](Atom atom) { return shape.contains(position(atom)) ? 1.0 : 0.0; };
    }
    template <class Term>
    double sum(const Term& term) const {
        return now.motion(sources.group).sum(term);
    }

    /// The velocity of the centre of mass of each atom's bin.
    template <class BinOf>
    Field bin_velocities(int count, const BinOf& bin_of) const {
        std::vector<Vec3d> momenta(count);
        std::vector<double> masses(count);
        for (Atom atom = 0; atom < now.atom_count(); ++atom) {
            if (now.world.atoms.in(atom, sources.group)) {
                const auto bin = static_cast<std::size_t>(bin_of(atom));
                momenta[bin] += now.world.mass_of(atom) * now.velocities[atom];
                masses[bin] += now.world.mass_of(atom);
            }
        }
        std::ranges::transform(momenta, masses, momenta.begin(), per_mass<double>);
        return [=](Atom atom) { return momenta[static_cast<std::size_t>(bin_of(atom))]; };
    }
};

struct ProgramSample {
    using Real = Expression;
    using Atom = AtomView;
    using Field = std::function<Vector(const Atom&)>;

    /// Each atom looks at every bin.
    static constexpr int most_bins = 256;

    Program& program;
    const Sources& sources;

    const World& world() const { return program.world(); }
    static Vector position(const Atom& atom) { return atom.wrapped(); }
    auto fractions() const {
        return [box = program.box()](const Atom& atom) {
            return box.to_fractional(atom.position()) - atom.boxes_outside();
        };
    }
    Cell<Expression> flow() const { return sources.flow->rates->in(program); }
    auto region() const {
        return [shape = trace_region(program, sources.region_id)](const Atom& atom) {
            return shape.contains(atom.wrapped());
        };
    }
    template <class Term>
    Expression sum(const Term& term) const {
        const AtomView members = program.atoms(sources.group);
        return members.sum(term(members));
    }

    template <class BinOf>
    Field bin_velocities(int count, const BinOf& bin_of) const {
        if (count > most_bins) {
            throw Error(fmt::format("a temperature of more than {} bins is not supported in a fix; this has {}",
                                    most_bins, count));
        }
        const AtomView members = program.atoms(sources.group);
        const Expression own_bin = bin_of(members);
        std::vector<Vector> velocities;
        for (int bin = 0; bin < count; ++bin) {
            const AtomView inside = members.where(own_bin == static_cast<double>(bin));
            velocities.push_back(per_mass(inside.sum(inside.mass() * inside.velocity()), inside.sum(inside.mass())));
        }
        return [=](const Atom& atom) {
            const Expression place = bin_of(atom);
            Vector found = velocities[0];
            for (int bin = 1; bin < count; ++bin) {
                const Expression is_here = place == static_cast<double>(bin);
                for (int axis = 0; axis < 3; ++axis) {
                    found[axis] = select(is_here, velocities[bin][axis], found[axis]);
                }
            }
            return found;
        };
    }
};

/// Heat is what is left of a velocity less the `streaming` one, along the `counted` axes.
template <class Sample>
struct Split {
    using Real = typename Sample::Real;
    using Atom = typename Sample::Atom;

    explicit Split(const Sample& sample)
        : degrees(sample.world().domain.dimension *
                      static_cast<double>(sample.world().atoms.count(sample.sources.group)) -
                  sample.sources.removed_dof - sample.sources.held_dof) {}

    Vec3<Real> thermal(const Atom& atom, const Vec3<Real>& velocity) const {
        return times(counted(atom), velocity - streaming(atom));
    }

    Real degrees;
    typename Sample::Field streaming = [](const Atom&) { return Vec3<Real>{}; };
    typename Sample::Field counted = [](const Atom&) { return Vec3<Real>{1.0, 1.0, 1.0}; };
};

}  // namespace

class Bias {
public:
    virtual ~Bias() = default;

    virtual void refine(const SnapshotSample& sample, Split<SnapshotSample>& split) const = 0;
    virtual void refine(const ProgramSample& sample, Split<ProgramSample>& split) const = 0;

    Needs needs = need::nothing;
    std::string region_id;
};

namespace {

/// Gives the compute a bias from a generic lambda, which takes a sample and its Split.
template <class Refine>
Bias& set_bias(Compute& compute, Needs needs, const Refine& refine) {
    class Generic : public Bias {
    public:
        explicit Generic(const Refine& refine) : refine_(refine) {}
        void refine(const SnapshotSample& sample, Split<SnapshotSample>& split) const override {
            refine_(sample, split);
        }
        void refine(const ProgramSample& sample, Split<ProgramSample>& split) const override { refine_(sample, split); }

    private:
        Refine refine_;
    };
    const auto bias = std::make_shared<Generic>(refine);
    bias->needs = needs;
    compute.compile = temperature_outputs;
    compute.bias = bias;
    return *bias;
}

Sources sources_of(const Scope& scope, const Compute& compute) {
    const Job& job = scope.job;
    const std::string region_id = compute.bias ? compute.bias->region_id : "";
    return {compute.group,
            compute.removed_dof.value_or(job.world.domain.dimension),
            job.fixes.removed_dof(job.world, compute.group),
            region_id,
            {scope, region_id},
            find_flow(job.fixes)};
}

template <class Sample>
Split<Sample> split_of(const Sample& sample, const Bias* bias) {
    Split<Sample> split(sample);
    if (bias != nullptr) {
        bias->refine(sample, split);
    }
    return split;
}

ThermalVelocities velocities_of(const Sources& sources, const std::shared_ptr<const Bias>& bias) {
    return {need::velocities | sources.region.needs() | (bias ? bias->needs : 0), [=](const Snapshot& now) {
                return [&now, split = split_of(SnapshotSample{now, sources}, bias.get())](std::size_t atom) {
                    return split.thermal(atom, now.velocities[atom]);
                };
            }};
}

template <class Real>
Vec3<Real> flags_as(const Vec3d& flags) {
    return {flags.x, flags.y, flags.z};
}

Vec3d take_flags(Words& words, const World& world) {
    Vec3d flags;
    for (int axis = 0; axis < 3; ++axis) {
        flags[axis] =
            static_cast<double>(words.integer("the flag of an axis", 0, axis < world.domain.dimension ? 1 : 0));
    }
    return flags;
}

}  // namespace

Needs kinetic_needs(Groups group) { return group == group_all ? need::kinetic_sum : need::velocities; }

/// A run sums this up on its own hardware; between runs, commands may have changed the velocities.
Tensor twice_kinetic(const Snapshot& now, Groups group) {
    return group == group_all && now.run.is_running ? now.results.totals.twice_kinetic
                                                    : now.motion(group).twice_kinetic();
}

ThermalVelocities thermal_velocities(const Scope& scope, std::string_view temperature_id) {
    const Compute& compute = scope.job.computes.at(temperature_id);
    return velocities_of(sources_of(scope, compute), compute.bias);
}

ComputeOutputs temperature_outputs(const Scope& scope, const Compute& compute) {
    const Sources sources = sources_of(scope, compute);
    const ThermalVelocities velocities = velocities_of(sources, compute.bias);
    const Needs needs = compute.bias ? velocities.needs : kinetic_needs(compute.group);
    const auto dof = [sources, bias = compute.bias](const Snapshot& now) {
        return split_of(SnapshotSample{now, sources}, bias.get()).degrees;
    };
    const auto tensor = [velocities, group = compute.group, has_bias = compute.bias != nullptr](const Snapshot& now) {
        if (!has_bias) {
            return twice_kinetic(now, group);
        }
        const auto thermal = velocities.at(now);
        return now.world.units.mass_to_model * now.motion(group).sum([&](std::size_t atom) {
            const Vec3d velocity = thermal(atom);
            return now.world.mass_of(atom) * outer(velocity, velocity);
        });
    };
    ComputeOutputs outputs{.degrees_of_freedom = scalar_quantity(compute.bias ? needs : need::nothing, dof)};
    outputs.scalar = scalar_quantity(needs, [tensor, dof](const Snapshot& now) {
        const double count = dof(now);
        return count > 0 ? tensor(now).trace() / (count * now.world.units.boltzmann) : 0;
    });
    for (const auto component : tensor_components) {
        outputs.components.push_back(
            scalar_quantity(needs, [=](const Snapshot& now) { return tensor(now).*component; }));
        outputs.components.back().is_extensive = true;
    }
    return outputs;
}

Thermometer::Thermometer(Program& program, std::string_view temperature_id)
    : Thermometer(program, program.job().computes.at(temperature_id)) {}

Thermometer::Thermometer(Program& program, const Compute& compute)
    : members_(program.atoms(compute.group)), has_bias_(compute.bias != nullptr) {
    const Sources sources = sources_of({program.job()}, compute);
    const Split<ProgramSample> split = split_of(ProgramSample{program, sources}, compute.bias.get());
    thermal_ = [split](const AtomView& atoms) { return split.thermal(atoms, atoms.velocity()); };
    counted_ = split.counted;
    degrees_ = split.degrees;
}

Expression Thermometer::twice_kinetic() const {
    return members_.sum(members_.mass() * squared_length(thermal_(members_)));
}

Symmetric<Expression> Thermometer::twice_kinetic_tensor() const {
    const Vector velocity = thermal_(members_);
    return members_.sum(outer(members_.mass() * velocity, velocity));
}

void Thermometer::set_thermal_velocity(const AtomView& atoms, const Vector& velocity) const {
    atoms.set_velocity(has_bias_ ? atoms.velocity() - thermal_(atoms) + velocity : velocity);
}

void Thermometer::scale(const AtomView& atoms, const Expression& factor) const {
    set_thermal_velocity(atoms, factor * thermal_(atoms));
}

void compute_temp(Job& /*job*/, Words& /*words*/, Compute& compute) { compute.compile = temperature_outputs; }

void compute_temp_com(Job& /*job*/, Words& /*words*/, Compute& compute) {
    set_bias(compute, need::nothing, []<class Sample>(const Sample& sample, Split<Sample>& split) {
        split.streaming = sample.bin_velocities(1, [](const auto&) { return 0.0; });
    });
}

void compute_temp_deform(Job& /*job*/, Words& /*words*/, Compute& compute) {
    set_bias(compute, need::positions | need::box, []<class Sample>(const Sample& sample, Split<Sample>& split) {
        if (sample.sources.flow) {
            split.streaming = [flow = sample.flow(), fractions = sample.fractions()](const auto& atom) {
                return flow.at(fractions(atom));
            };
        }
    });
}

void compute_temp_partial(Job& job, Words& words, Compute& compute) {
    const Vec3d flags = take_flags(words, job.world);
    set_bias(compute, need::nothing, [flags]<class Sample>(const Sample& sample, Split<Sample>& split) {
        split.counted = [flags](const auto&) { return flags_as<typename Sample::Real>(flags); };
        split.degrees *= squared_length(flags) / sample.world().domain.dimension;
    });
}

void compute_temp_profile(Job& job, Words& words, Compute& compute) {
    constexpr int most_bins = 1 << 24;
    const Vec3d flags = take_flags(words, job.world);
    Vec3i bins{1, 1, 1};
    int count = 1;
    for (const char letter : words.choice("bin style", {"x", "y", "z", "xy", "yz", "xz", "xyz"})) {
        const int axis = letter - 'x';
        bins[axis] = static_cast<int>(
            words.integer("the number of bins", 1, axis < job.world.domain.dimension ? most_bins / count : 1));
        count *= bins[axis];
    }
    // The bins take the centre of mass with them.
    compute.removed_dof = job.world.domain.dimension - squared_length(flags);
    if (words.accept("out")) {
        words.choice("output", {"tensor"});
    }
    set_bias(compute, need::positions | need::box, [=]<class Sample>(const Sample& sample, Split<Sample>& split) {
        using Real = typename Sample::Real;
        const auto bin_of = [bins, fractions = sample.fractions()](const auto& atom) {
            const Vec3<Real> place = fractions(atom);
            Real bin(0.0);
            for (int axis = 0; axis < 3; ++axis) {
                const double across = bins[axis];
                bin = across == 1 ? bin : across * bin + min(max(floor(across * place[axis]), 0.0), across - 1);
            }
            return bin;
        };
        split.streaming = [flags, of_bin = sample.bin_velocities(count, bin_of)](const auto& atom) {
            return times(flags_as<Real>(flags), of_bin(atom));
        };
        split.degrees -= squared_length(flags) * count;
    });
}

void compute_temp_ramp(Job& job, Words& words, Compute& compute) {
    const int axis = words.choice("component", {"vx", "vy", "vz"})[1] - 'x';
    const Ramp given = Ramp::take(words);
    const Ramp ramp =
        given.in_units(words.accept("units") ? take_length_scale(words, job.world) : job.world.lattice.spacing, axis);
    set_bias(compute, need::positions, [=]<class Sample>(const Sample& sample, Split<Sample>& split) {
        split.streaming = [=](const auto& atom) {
            Vec3<typename Sample::Real> velocity;
            velocity[axis] = ramp.at(sample.position(atom));
            return velocity;
        };
    });
}

void compute_temp_region(Job& job, Words& words, Compute& compute) {
    set_bias(compute, need::positions, []<class Sample>(const Sample& sample, Split<Sample>& split) {
        const auto contains = sample.region();
        split.counted = [contains](const auto& atom) {
            const auto inside = contains(atom);
            return Vec3<typename Sample::Real>{inside, inside, inside};
        };
        const double dimension = sample.world().domain.dimension;
        split.degrees = dimension * sample.sum(contains) - sample.sources.removed_dof;
    }).region_id = take_region_id(job, words);
}

}  // namespace brisk::lammps

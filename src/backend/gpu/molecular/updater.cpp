#include "backend/gpu/molecular/updater.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gpu/molecular/tile_set.h"
#include "backend/gpu/traced/functions.h"
#include "physics/constraint/network.h"
#include "physics/constraint/registry.h"
#include "physics/listed_term.h"
#include "plan/coupling_step.h"

namespace brisk::gpu::molecular {
namespace {

static_assert(std::variant_size_v<ClusterForm> < most_unit_runs);

template <class Form>
void trace_cluster(Trace& trace, bool of_positions) {
    ClusterArms<Traced, Form::atom_count> arms;
    ClusterArms<Traced, Form::atom_count> differences;
    for (std::size_t k = 0; k < arms.size(); ++k) {
        arms[k] = traced_real3(fmt::format("arms[{}]", k));
        differences[k] = traced_real3(fmt::format("differences[{}]", k));
    }
    const auto parameters = traced_parameters<Form>();
    const auto correction = of_positions ? Form::constrain_positions(arms, differences, parameters)
                                         : Form::constrain_velocities(arms, differences, parameters);
    for (int k = 0; k < Form::atom_count; ++k) {
        store(trace, traced_real3(fmt::format("shifts[{}]", k)), correction.shifts[k]);
    }
    store(trace, traced_six<Symmetric<Traced>>("outcome"), correction.virial(arms));
    store(trace, traced_element("outcome", 6), correction.failure);
}

void trace_bond(Trace& trace, bool of_positions, double time_step) {
    const Vec3<Traced> arm = traced_real3("arm");
    const Vec3<Traced> moved = traced_real3("moved");
    const Traced weight = Traced::input("weight");
    const BondCorrection<Traced> correction = of_positions
                                                  ? shake_bond(arm, moved, Traced::input("length_squared"), weight)
                                                  : rattle_bond(arm, moved, weight, Traced::uniform(time_step));
    store(trace, Traced::input("result->push"), correction.push);
    store(trace, Traced::input("result->error"), correction.error);
}

/// The macro for a stage of constraints, or nothing for any other.
std::string holding(Module& module, const Stage& stage) {
    std::string text;
    module.trace([&](Trace& /*trace*/) {
        if (const auto* positions = std::get_if<ConstrainPositions>(&stage.operation)) {
            text = fmt::format("HOLD_POSITIONS({}, {}) ", Traced::uniform(1 / positions->time).text(),
                               Traced::uniform(positions->virial_per_impulse).text());
        } else if (std::holds_alternative<ConstrainVelocities>(stage.operation)) {
            text = "HOLD_VELOCITIES ";
        }
    });
    return text;
}

}  // namespace

Updater::Updater(Commons& commons, const StepPlan& plan, const ConstraintPlan& constraints)
    : commons_(commons), module_(commons) {
    module_.include("program_layout.h");
    module_.include("random/philox.h");
    module_.include("molecular/mover.cl");
    module_.define("HAS_PROGRAM", plan.program != nullptr);
    if (plan.program) {
        add_program(plan);
    } else {
        add_stages(plan, !constraints.clusters.empty() || constraints.networks.size() > 0);
    }
    module_.define("EACH_SEGMENT(MACRO)", segments_);
    add_units(constraints);
    module_.include("molecular/update.cl");
    if (constraints.networks.size() > 0) {
        add_networks(constraints.networks, plan.protocol.time_step);
    }
    module_.compile();
}

void Updater::add_segment(std::size_t number, unsigned stores, bool has_virial, std::string_view work,
                          std::string_view flushes) {
    segments_ += fmt::format("MACRO({}, {}, {}, {}, {}) ", number, stores, has_virial, work, flushes);
}

void Updater::add_program(const StepPlan& plan) {
    program_.emplace(*plan.protocol.program, *plan.program,
                     [&](const auto& body) { return module_.trace_doubles(body); });
    for (std::size_t number = 0; number < program_->segments.size(); ++number) {
        const Segment& segment = program_->segments[number];
        if (segment.scope == Pass::Scope::atoms) {
            add_segment(number, segment.stores, segment.has_holds, segment.work, segment.flushes);
        }
    }
    module_.define("PERIODIC_AXES", commons_.periodic_axes);
    module_.add_text(program_->text);
    module_.include("molecular/closing.cl");
    module_.include("molecular/program.cl");
    module_.add_text(
        program_->wide_kernels({Sequence::start, Sequence::closing, Sequence::opening, Sequence::between}));
}

void Updater::add_stages(const StepPlan& plan, bool has_constraints) {
    std::string cases;
    std::size_t segments = 0;
    bool has_friction = false;
    const auto spell = [&](const std::vector<Stage>& stages) {
        std::string text;
        std::vector<Stage> segment;
        const auto close_segment = [&] {
            if (!segment.empty()) {
                cases += switch_case(segments,
                                     module_.trace_doubles([&](Trace& trace) { trace_atom_stages(trace, segment); }));
                text += fmt::format("MOVE({}) ", segments++);
                segment.clear();
            }
        };
        for (const Stage& stage : stages) {
            has_friction |= std::holds_alternative<Friction>(stage.operation);
            if (const std::string hold = holding(module_, stage); hold.empty()) {
                segment.push_back(stage);
            } else {
                close_segment();
                text += hold;
            }
        }
        close_segment();
        return text;
    };
    const std::string after_forces = spell(plan.after_forces);
    const std::string before_forces = spell(plan.before_forces);
    constexpr unsigned all = stores_velocity | stores_position | publishes;
    add_segment(after_and_before, all, false, after_forces + before_forces);
    add_segment(before, all, has_constraints, before_forces);
    if (!plan.after_forces.empty()) {
        add_segment(after, stores_velocity, false, after_forces);
        add_segment(trial, 0, has_constraints, has_constraints ? before_forces : "");
    }
    module_.define("HAS_FRICTION", has_friction);
    module_.add_function("move_atom", "int segment, Mover* atom", switch_on("segment", cases));

    std::string targets;
    const std::vector<Bath>& baths = plan.protocol.thermostat.baths;
    for (std::size_t bath = 0; bath < baths.size() && has_friction; ++bath) {
        targets += switch_case(bath, module_.trace_doubles([&](Trace& trace) {
            store(trace, Traced::input("*target"), bath_target(baths[bath], Traced::input("time")));
        }));
    }
    module_.add_function("find_bath_target", "uint bath, double time, double* target", switch_on("bath", targets));
}

void Updater::add_units(const ConstraintPlan& constraints) {
    std::string calls;
    std::string cases;
    std::vector<unsigned> rows;
    std::vector<double> parameters;
    std::size_t run = 0;
    for (const FormInstances& clusters : constraints.clusters) {
        visit_form<ClusterForm>(clusters.form, [&]<class Form>(Form) {
            calls += fmt::format("MACRO({}, segment, {}, {}) ", run, clusters.form, Form::atom_count);
            for (const bool of_positions : {false, true}) {
                cases += switch_case(2 * clusters.form + (of_positions ? 1 : 0),
                                     module_.trace([&](Trace& trace) { trace_cluster<Form>(trace, of_positions); }));
            }
            rows.resize(commons_.layout.units[run++].first_thread);
            for (const std::int32_t row : clusters.rows) {
                rows.push_back(parameters.size() + row * parameter_count<Form>);
            }
        });
        parameters.insert(parameters.end(), clusters.parameters.begin(), clusters.parameters.end());
    }
    const UnitRun& free_atoms = commons_.layout.units[run];
    unit_threads_ = free_atoms.first_thread + free_atoms.count;
    module_.define("EACH_UNIT(MACRO, segment)", calls + fmt::format("MACRO({}, segment, 0, 1)", run));
    module_.own("const uint", "unit_rows").assign(rows);
    module_.own("const real", "parameters").assign(as_reals(parameters, commons_.precision));
    module_.add_function("correct_cluster",
                         "int job, const Real3* arms, const Real3* differences, GLOBAL const real* row, "
                         "Real3* shifts, real* outcome",
                         switch_on("job", cases));
}

void Updater::add_networks(const ConstraintNetworks& networks, double time_step) {
    const unsigned first_atom = commons_.layout.first_linked_atom;
    std::vector<Bundle> bundles;
    std::vector<unsigned> colour_starts{0};
    std::vector<std::array<unsigned, 2>> ends;
    std::vector<double> facts;
    // Small networks share a group, and their colours.
    for (std::size_t first = 0, end = 0; first < networks.size(); first = end) {
        int colours = 0;
        for (; end < networks.size() && networks.atom_starts[end] - networks.atom_starts[first] < brick_group; ++end) {
            colours = std::max(colours, networks.colour_starts[end + 1] - networks.colour_starts[end]);
        }
        const auto first_colour = static_cast<unsigned>(colour_starts.size() - 1);
        bundles.push_back({first_atom + networks.atom_starts[first], first_atom + networks.atom_starts[end],
                           first_colour, first_colour + colours});
        for (int rank = 0; rank < colours; ++rank) {
            for (std::size_t network = first; network < end; ++network) {
                const int colour = networks.colour_starts[network] + rank;
                if (colour >= networks.colour_starts[network + 1]) {
                    continue;
                }
                for (int index = networks.bond_starts[colour]; index < networks.bond_starts[colour + 1]; ++index) {
                    const NetworkBond& bond = networks.bonds[index];
                    ends.push_back({first_atom + bond.first, first_atom + bond.second});
                    facts.insert(facts.end(), {bond.squared_length, bond.weight, networks.inverse_masses[bond.first],
                                               networks.inverse_masses[bond.second]});
                }
            }
            colour_starts.push_back(ends.size());
        }
    }
    bundle_count_ = bundles.size();
    module_.own("const struct Bundle", "bundles").assign(bundles);
    module_.own("const uint", "colour_starts").assign(colour_starts);
    module_.own("const uint2", "bond_ends").assign(ends);
    module_.own("const real4", "bond_facts").assign(as_reals(facts, commons_.precision));
    module_.own("real4", "bond_arms").reserve(commons_.quad_size() * ends.size());
    module_.own("real4", "bond_differences").reserve(commons_.quad_size() * ends.size());
    module_.own("real4", "network_shifts").reserve(commons_.quad_size() * networks.atoms.size());
    module_.own("double", "starts").reserve(sizeof(Vec3d) * networks.atoms.size());

    std::string cases;
    for (const bool of_positions : {false, true}) {
        cases += switch_case(of_positions ? 1 : 0,
                             module_.trace([&](Trace& trace) { trace_bond(trace, of_positions, time_step); }));
    }
    module_.add_function(
        "correct_bond",
        "int of_positions, Real3 arm, Real3 moved, real length_squared, real weight, BondCorrection* result",
        switch_on("of_positions", cases));
    module_.add_function(
        "add_bond_virial", "Real3 arm, real push, real length_squared, real* virial", module_.trace([](Trace& trace) {
            const auto virial = traced_six<Symmetric<Traced>>("virial");
            store(trace, virial,
                  virial + bond_virial(traced_real3("arm"), Traced::input("push"), Traced::input("length_squared")));
        }));
    module_.define("NETWORK_TOLERANCE",
                   fmt::format("(real){:e}", network_tolerance(commons_.precision == Precision::mixed)));
    module_.define("MOST_SWEEPS", most_network_sweeps);
    module_.include("molecular/networks.cl");
}

void Updater::append(Launches& launches, Sequence sequence, bool with_virial) const {
    for (const int number : program_->segments_of(sequence)) {
        const Pass::Scope scope = program_->segments[number].scope;
        if (scope == Pass::Scope::atoms) {
            append_atoms(launches, number, with_virial);
        } else {
            launches.push_back(module_.launch(fmt::format("run_segment_{}", number).c_str(),
                                              scope == Pass::Scope::once ? 1 : commons_.layout.body_count, wide_group));
        }
    }
}

void Updater::append_atoms(Launches& launches, int segment, bool with_virial) const {
    const unsigned argument = with_virial ? 1 : 0;
    if (bundle_count_ > 0) {
        launches.push_back(module_.launch(fmt::format("update_networks_{}", segment).c_str(),
                                          bundle_count_ * brick_group, brick_group, argument, 1));
        launches.back().joins = true;
    }
    launches.push_back(module_.launch(fmt::format("update_units_{}", segment).c_str(), unit_threads_ + team_size,
                                      term_group, argument, bundle_count_ > 0 ? 2 : 0));
}

}  // namespace brisk::gpu::molecular

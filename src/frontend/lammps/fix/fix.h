#pragma once

// To add a fix: derive from Fix, take the style's words in the constructor, override the moments at which it acts (see
// program.h for what to write in them), define a function of the type FixStyle, and add a line to styles.cpp.
// basic.cpp has three short ones.

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/tensor.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/memory.h"
#include "frontend/lammps/job.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/named.h"

namespace brisk {
struct Protocol;
struct System;
}  // namespace brisk

namespace brisk::lammps {

class KeptState;
class LateBox;
class Output;
class Program;

/// The words of a fix command before those of its style.
struct FixName {
    std::string id;
    Groups group;
    std::string_view style;
};

class Fix : public FixName {
public:
    /// Whether something of the fix counts in the system's total. fix_modify changes `no` and `yes`.
    enum class Counts { never, no, yes };

    explicit Fix(const FixName& name) : FixName(name) {}
    virtual ~Fix() = default;

    /// Once before each run or minimisation, when the atoms are wrapped and the runner's window is set.
    virtual void prepare(Job& /*job*/) {}
    /// Adds its constraints.
    virtual void add_to(const World& /*world*/, System& /*system*/) const {}
    /// Replaces them by springs, for a minimisation.
    virtual void relax_constraints(System& /*system*/) const {}
    /// After each run or minimisation.
    virtual void finish(Job& /*job*/) {}
    /// On unfix, and before a fix of the same ID takes its place.
    virtual void remove(Job& /*job*/) {}
    /// Names what a restart file keeps of it. That is restored right after the constructor.
    virtual void keep(World& /*world*/, KeptState& /*state*/) {}

    // The moments of a step. At each, the fixes act in order of definition. These write code and do not run it: they
    // are called before a run and after each pause in it.

    /// After the first forces of a run, and of each piece of it that follows a pause.
    virtual void set_up(Program& program) { post_force(program); }
    /// For what is left over from the end of the step before.
    virtual void start_of_step(Program& /*program*/) {}
    virtual void initial_integrate(Program& /*program*/) {}
    virtual void post_integrate(Program& /*program*/) {}
    /// The last moment at which positions and the box may change.
    virtual void pre_force(Program& /*program*/) {}
    virtual void post_force(Program& /*program*/) {}
    virtual void final_integrate(Program& /*program*/) {}
    virtual void end_of_step(Program& /*program*/) {}
    /// All that acts in a minimisation. A fix that does nothing there, such as a thermostat, overrides it.
    virtual void min_post_force(Program& program) { post_force(program); }

    /// Puts all that its moments do into a protocol without a program, if it can.
    virtual bool add_plainly(const World& /*world*/, Protocol& /*protocol*/) const { return false; }

    /// What it does with snapshots in one run, if anything: analysis, or work on the host (see Output::pause). It is
    /// written to before the outputs of later fixes, the dumps and thermo, all on one thread, so they see its results.
    virtual std::unique_ptr<Output> make_output(Job& job);

    /// What f_ID can refer to. It may be asked before the first run.
    virtual ComputeOutputs outputs(const Scope& /*scope*/) const { return {}; }
    /// The degrees of freedom that it takes from the atoms of a group. Valid after `prepare`.
    virtual double removed_dof(const World& /*world*/, Groups /*of*/) const { return 0; }
    bool adds_virial(const World& world) const { return virial == Counts::yes || removed_dof(world, group_all) > 0; }
    /// Adds each atom's share of its virial. It takes need::columns, need::positions and need::box.
    virtual void add_atom_virials(const Snapshot& now, std::span<Tensor> virials) const;
    /// Takes the values of a keyword of fix_modify that is its own. False if it has no such keyword.
    virtual bool modify(Job& /*job*/, std::string_view /*keyword*/, Words& /*words*/) { return false; }

    bool moves_atoms = false;
    bool watches_minimisation = false;  ///< Whether its output is also written to then.
    bool is_coupling = false;           ///< Whether its scalar counts in the thermo keyword ecouple.
    Counts energy = Counts::never, virial = Counts::never;
    /// The computes that it uses. fix_modify changes those that are not empty.
    std::string temperature_id, pressure_id;
    std::array<bool, 6> box_parts{};    ///< Which of lx, ly, lz, xy, xz and yz it controls.
    std::shared_ptr<LateBox> late_box;  ///< Set if it changes the box at the end of a step.
    /// Six for each AtomView::add_virial of a step, if a compute wants them.
    std::vector<AtomColumn> atom_virials;
};

struct Fixes : Named<std::shared_ptr<Fix>> {
    Fixes() : Named("fix") {}

    double removed_dof(const World& world, Groups of) const;
};

/// Throws Error if the fix has no outputs.
ComputeOutputs compile_fix(const Scope& scope, std::string_view id);

/// Takes the words after the style's name.
using FixStyle = std::unique_ptr<Fix>(const FixName& name, Job& job, Words& words);

}  // namespace brisk::lammps

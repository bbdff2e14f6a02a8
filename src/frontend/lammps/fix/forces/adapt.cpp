// The fix adapt. The host changes the coefficients in a pause before the step that is to feel them.

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

using NumberVisitor = std::function<void(double&)>;

/// Some numbers of the force field, and the variable that they follow.
struct Adaptation {
    std::function<void(Job&, const NumberVisitor&)> visit;
    bool is_charge = false;
    std::string variable{};
    std::vector<double> originals{};
    double value = 0;
};

Adaptation take_pair_adaptation(const World& world, Words& words) {
    const std::string style(words.word("the pair style")), name(words.word("the parameter"));
    const TypeRange rows = take_types(words, world), columns = take_types(words, world);
    return {[=](Job& job, const NumberVisitor& visit) {
        job.pair.visit_coefficients(style, name, {rows, columns}, visit);
    }};
}

Adaptation take_bonded_adaptation(const World& world, std::string_view kind_name, Words& words) {
    const auto& kinds = world.topology.kinds;
    const std::size_t kind = std::ranges::find(kinds, kind_name, &BondedTerms::name) - kinds.begin();
    const BondedStyle* style = find_style(kinds[kind], without_accelerator(words.word("the style")));
    if (style == nullptr || style->is_series) {
        words.fail("adapting this style is not supported");
    }
    const std::string name(words.word("the parameter"));
    const auto found = std::ranges::find_if(style->parameters, [&](const BondedParameter& parameter) {
        return strcasecmp(std::string(parameter.name).c_str(), name.c_str()) == 0;
    });
    if (found == style->parameters.end()) {
        words.fail("adapting this parameter is not supported");
    }
    const std::size_t index = found - style->parameters.begin();
    const TypeRange types = take_types(words, kinds[kind]);
    return {[=](Job& job, const NumberVisitor& visit) {
        BondedTerms& terms = job.world.topology.kinds[kind];
        if (terms.style != style->name && std::ranges::count(terms.sub_styles, style->name) == 0) {
            throw Error(fmt::format("fix adapt: the {} style {} is not in use", terms.name, style->name));
        }
        for (int type = types.first; type <= types.last && type < std::ssize(terms.coefficients); ++type) {
            if (BondedCoefficients& given = terms.coefficients[type]; given.style == style->name && given.sets[0]) {
                visit(given.sets[0]->at(index));
            }
        }
    }};
}

Adaptation take_charge_adaptation(const World& world, Groups group, Words& words) {
    words.choice("property", {"charge"});
    world.atoms.require("q");
    return {[group](Job& job, const NumberVisitor& visit) {
                Atoms& atoms = job.world.atoms;
                for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
                    if (atoms.in(atom, group)) {
                        visit(atoms.charges[atom]);
                    }
                }
            },
            true};
}

class Adapt : public Fix {
public:
    Adapt(const FixName& name, Job& job, Words& words)
        : Fix(name),
          interval_(words.integer("the interval", 0, Clock::last_step)),
          kept_forces_{AtomColumn(job.world.atoms), AtomColumn(job.world.atoms), AtomColumn(job.world.atoms)} {
        do {
            take(job, words);
        } while (!words.done());
        if (adaptations_.empty()) {
            words.fail_line("there is nothing to adapt");
        }
    }

    void prepare(Job& job) override {
        if (job.runner.window.is_minimisation) {
            return;
        }
        stale_step_.value() = -1;
        for (Adaptation& adaptation : adaptations_) {
            // As in LAMMPS, charges are scaled from their first values and coefficients from those of each run's start.
            if (!adaptation.is_charge || !has_run_) {
                adaptation.originals.clear();
                adaptation.visit(job, [&](double number) { adaptation.originals.push_back(number); });
            }
            adaptation.value = evaluate_now(job, adaptation.variable);
        }
        has_run_ = true;
        apply(job, false);
    }

    void finish(Job& job) override {
        if (resets_ && !job.runner.window.is_minimisation) {
            apply(job, true);
        }
    }

    /// The step after a change starts with the forces from before it.
    void start_of_step(Program& program) override {
        if (interval_ > 0) {
            const AtomView atoms = program.atoms().where(program.step() == program[stale_step_]);
            atoms.set_force({atoms[kept_forces_[0]], atoms[kept_forces_[1]], atoms[kept_forces_[2]]});
        }
    }

    std::unique_ptr<Output> make_output(Job& job) override {
        return interval_ > 0 ? std::make_unique<Watch>(job, *this) : nullptr;
    }

private:
    class Watch : public Output {
    public:
        Watch(Job& job, Adapt& fix) : job_(job), fix_(fix), schedule_(job, {fix.interval_}) {
            for (const Adaptation& adaptation : fix.adaptations_) {
                formulas_.push_back(compile_formula({job}, adaptation.variable));
                needs_ |= formulas_.back().needs;
            }
        }

        std::optional<std::int64_t> next_step(std::int64_t step) override {
            const std::int64_t felt = schedule_.next_step(step + 1).value();
            return felt <= job_.runner.window.last_step ? std::optional(felt - 1) : std::nullopt;
        }
        Needs needs() const override { return needs_; }
        void begin() override {}

        void write(const Snapshot& now) override {
            Snapshot next = now;
            ++next.step;
            for (std::size_t index = 0; index < formulas_.size(); ++index) {
                const double value = formulas_[index].scalar(next);
                has_changed_ = std::exchange(fix_.adaptations_[index].value, value) != value || has_changed_;
            }
        }

        bool may_pause() const override { return true; }
        bool wants_pause() const override { return has_changed_; }

        void pause() override {
            has_changed_ = false;
            fix_.keep_forces(job_);
            fix_.apply(job_, false);
        }

    private:
        Job& job_;
        Adapt& fix_;
        Schedule schedule_;
        std::vector<Quantity> formulas_;
        Needs needs_ = need::nothing;
        bool has_changed_ = false;
    };

    void take(const Job& job, Words& words) {
        const std::string_view keyword =
            words.choice("attribute or keyword",
                         {"pair", "bond", "angle", "dihedral", "improper", "atom", "scale", "reset", "mass"});
        if (keyword == "scale" || keyword == "reset") {
            (keyword == "scale" ? scales_ : resets_) = words.yes_no(keyword);
            return;
        }
        if (keyword == "mass") {
            words.yes_no(keyword);  // It only matters to diameters.
            return;
        }
        adaptations_.push_back(keyword == "pair"   ? take_pair_adaptation(job.world, words)
                               : keyword == "atom" ? take_charge_adaptation(job.world, group, words)
                                                   : take_bonded_adaptation(job.world, keyword, words));
        adaptations_.back().variable = words.word("the variable");
        if (!adaptations_.back().variable.starts_with("v_")) {
            words.fail("this must be a variable, as v_name");
        }
    }

    void keep_forces(Job& job) {
        const std::vector<Vec3d>& forces = snapshot_now(job, need::forces).results.forces;
        for (int axis = 0; axis < 3; ++axis) {
            std::ranges::transform(forces, kept_forces_[axis].values().begin(),
                                   [axis](const Vec3d& force) { return force[axis]; });
        }
        stale_step_.value() = static_cast<double>(job.world.clock.step + 1);
    }

    void apply(Job& job, bool restores) const {
        for (const Adaptation& adaptation : adaptations_) {
            if (!std::isfinite(adaptation.value)) {
                throw Error(fmt::format("fix {}: {} is not finite", id, adaptation.variable));
            }
            std::size_t count = 0;
            adaptation.visit(job, [&](double& number) {
                const double original = count < adaptation.originals.size() ? adaptation.originals[count] : 0;
                number = restores ? original : adaptation.value * (scales_ ? original : 1);
                ++count;
            });
            if ((restores || scales_) && count != adaptation.originals.size()) {
                throw Error(fmt::format("fix {}: the atoms of the group have changed; define the fix again", id));
            }
        }
    }

    std::int64_t interval_;
    std::vector<Adaptation> adaptations_;
    bool scales_ = false, resets_ = false, has_run_ = false;
    std::array<AtomColumn, 3> kept_forces_;
    Global stale_step_;
};

}  // namespace

std::unique_ptr<Fix> fix_adapt(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Adapt>(name, job, words);
}

}  // namespace brisk::lammps

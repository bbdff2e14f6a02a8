// The fix deform.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/fix/flip.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/formula/setting.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

constexpr std::array<std::string_view, 6> part_names{"x", "y", "z", "xy", "xz", "yz"};
/// For each part of the box, the axis that it lies along, and the one whose length makes it a strain.
constexpr std::array<int, 6> along{0, 1, 2, 0, 0, 1}, across{0, 1, 2, 1, 2, 2};

template <class Real>
Components<Real> parts_of(const Cell<Real>& cell) {
    const Triangular<Real>& e = cell.edges;
    return {e.xx, e.yy, e.zz, e.xy, e.xz, e.yz};
}

/// How a length or a tilt changes.
struct Rule {
    enum class Style { none, final, delta, scale, vel, erate, trate, volume, wiggle, variable };

    Style style = Style::none;
    double lower = 0;  ///< For the lower face, with final and delta.
    double value = 0, period = 0;
    Setting change{0}, rate{0};

    static Rule take(Words& words, bool is_tilt) {
        struct Entry {
            std::string_view name;
            Style style;
        };
        constexpr Entry styles[] = {
            {"final", Style::final},   {"delta", Style::delta},   {"scale", Style::scale},
            {"vel", Style::vel},       {"erate", Style::erate},   {"trate", Style::trate},
            {"volume", Style::volume}, {"wiggle", Style::wiggle}, {"variable", Style::variable}};
        Rule rule{words.entry("style", styles).style};
        if (is_tilt && (rule.style == Style::scale || rule.style == Style::volume)) {
            words.fail("a tilt cannot have this style");
        }
        if (!is_tilt && rule.has_two_faces()) {
            rule.lower = words.real("the value for the lower face");
        }
        if (rule.style == Style::variable) {
            rule.change = Setting::take(words, "the variable of the change");
            rule.rate = Setting::take(words, "the variable of the rate");
        } else if (rule.style != Style::volume) {
            rule.value = words.real("the style's value");
        }
        if (rule.style == Style::wiggle) {
            rule.period = words.positive("the period");
        }
        return rule;
    }

    bool has_two_faces() const { return style == Style::final || style == Style::delta; }
    bool is_linear() const { return style != Style::none && style <= Style::erate; }

    void convert(double unit) {
        if (has_two_faces() || style == Style::vel || style == Style::wiggle) {
            lower *= unit;
            value *= unit;
        }
    }
};

/// Of a length or a tilt, and of the lower face.
struct Change {
    Expression size, lower;

    static Change centered(const Expression& size) { return {size, -0.5 * size}; }
};

Cell<Expression> cell_from(const Components<Change>& c) {
    return {{c[0].lower, c[1].lower, c[2].lower}, {c[0].size, c[1].size, c[2].size, c[3].size, c[4].size, c[5].size}};
}

class Deform : public Fix {
public:
    Deform(const FixName& name, Job& job, Words& words)
        : Fix(name), interval_(words.integer("the interval", 1)), defined_(cell_of(job.world.domain.box())) {
        late_box = std::make_shared<LateBox>();
        late_box->carried = group;
        late_box->rates.emplace();
        Vec3d scale = job.world.lattice.spacing;
        do {
            const std::string_view keyword =
                words.choice("keyword", {"x", "y", "z", "xy", "xz", "yz", "remap", "flip", "units"});
            if (keyword == "remap") {
                const std::string_view remap = words.choice("remap", {"x", "v", "none"});
                late_box->carried = remap == "x" ? group : 0;
                late_box->remaps_velocities = remap == "v";
            } else if (keyword == "flip") {
                flips_ = words.yes_no(keyword);
            } else if (keyword == "units") {
                scale = take_length_scale(words, job.world);
            } else {
                const std::size_t part = std::ranges::find(part_names, keyword) - part_names.begin();
                require_changeable(words, job.world.domain, part);
                rules_[part] = Rule::take(words, part >= 3);
                box_parts[part] = true;
            }
        } while (!words.done());
        for (std::size_t part = 0; part < rules_.size(); ++part) {
            rules_[part].convert(scale[along[part]]);
        }
        if (follower_count() > 0 && follower_count() == std::count(box_parts.begin(), box_parts.begin() + 3, true)) {
            words.fail_line("the style volume needs another length that changes");
        }
        for (int left = late_box->remaps_velocities ? 3 : 0; left > 0; --left) {
            windings_.emplace_back(job.world.atoms);
        }
    }

    void prepare(Job& job) override {
        require_own_box_parts(job, *this);
        if (find_flow(job.fixes) != late_box) {
            throw Error(fmt::format("fix {}: there can be only one fix deform", id));
        }
        const RunWindow& run = job.runner.window;
        start_ = run.first_step == run.start_step ? cell_of(job.world.domain.box()) : defined_;
        duration_ = static_cast<double>(run.stop_step - run.start_step) * job.world.clock.time_step;
        Components<double> rates{};
        Vec3d lower_rates;
        for (int part = 0; part < 6; ++part) {
            if (rules_[part].is_linear() && duration_ != 0) {
                const Change whole = whole_change(part);
                rates[part] = *whole.size.constant() / duration_;
                if (part < 3) {
                    lower_rates[part] = *whole.lower.constant() / duration_;
                }
            }
            if (rules_[part].style == Rule::Style::trate && parts_of(start_)[part] == 0) {
                throw Error(fmt::format("fix {}: trate cannot change {}, which is zero", id, part_names[part]));
            }
        }
        late_box->rates->set({lower_rates, {rates[0], rates[1], rates[2], rates[3], rates[4], rates[5]}});
    }

    void keep(World& /*world*/, KeptState& state) override {
        const KeptCell first;
        first.set(defined_);
        first.keep(state, "first_box");
        defined_ = first.value();
    }

    void set_up(Program& program) override { note_windings(program); }

    void start_of_step(Program& program) override {
        late_box->catch_up(program);
        remap_velocities(program);
    }

    void pre_force(Program& program) override { remap_velocities(program); }

    void end_of_step(Program& program) override {
        program.every(interval_, [&] {
            const Cell<Expression> box = cell_of(late_box->box_so_far(program));
            const Components<Expression> present = parts_of(box);
            const Components<Change> changes = changes_since_start(program);
            Components<Change> moves, rates;
            for (int part = 0; part < 6; ++part) {
                if (!box_parts[part]) {
                    continue;
                }
                Expression target = parts_of(start_)[part] + changes[part].size;
                if (const int axis = along[part]; part < 3) {
                    moves[part].lower = start_.origin[axis] + changes[part].lower - box.origin[axis];
                } else if (flips_) {
                    // Flips have taken whole edges off the tilt.
                    const Expression edge = present[axis] + moves[axis].size;
                    target -= edge * floor(target / edge - present[part] / present[axis] + 0.5);
                }
                moves[part].size = target - present[part];
                rates[part] = rate_of(program, part, present[part], moves[part]);
            }
            late_box->request(program, cell_from(moves));
            late_box->rates->set(program, cell_from(rates));
        });
    }

    std::unique_ptr<Output> make_output(Job& job) override {
        if (!flips_) {
            return nullptr;
        }
        if (box_parts[5] && box_parts[4] && (box_parts[3] || job.world.domain.xy != 0) && may_flip_yz()) {
            throw Error(fmt::format("fix {}: a flip of yz would change xz, which has a style; use flip no", id));
        }
        return make_flip_output(job, 0.5);
    }

    /// The last change of the box may have left atoms outside.
    void finish(Job& job) override {
        Atoms& atoms = job.world.atoms;
        const Triangular<double> rates = late_box->rates->value().edges;
        for (std::size_t atom = 0; atom < atoms.size() && late_box->remaps_velocities; ++atom) {
            const Vec3i before = atoms.images[atom];
            job.world.domain.wrap(atoms.positions[atom], atoms.images[atom]);
            if (atoms.in(atom, group)) {
                atoms.velocities[atom] -= rates * vec3_cast<double>(atoms.images[atom] - before);
            }
        }
    }

private:
    static void require_changeable(const Words& words, const Domain& domain, std::size_t part) {
        const auto shrinks = [](Face face) { return face != Face::periodic && face != Face::fixed; };
        if (shrinks(domain.lower_faces[across[part]]) || shrinks(domain.upper_faces[across[part]])) {
            words.fail(fmt::format("the box is shrink-wrapped along {}", part_names[across[part]]));
        }
        if (part >= 3 && !domain.triclinic) {
            words.fail("a tilt needs a triclinic box", "use: change_box all triclinic");
        }
    }

    std::ptrdiff_t follower_count() const { return std::ranges::count(rules_, Rule::Style::volume, &Rule::style); }

    bool may_flip_yz() const {
        return !rules_[5].is_linear() ||
               std::abs(start_.edges.yz + *whole_change(5).size.constant()) > 0.5 * start_.edges.yy;
    }

    /// From the start of the run to its stop, for a linear style.
    Change whole_change(int part) const {
        const Rule& rule = rules_[part];
        const Components<double> sizes = parts_of(start_);
        switch (rule.style) {
            case Rule::Style::final:
                return {rule.value - rule.lower - sizes[part], rule.lower - start_.origin[along[part]]};
            case Rule::Style::delta:
                return {rule.value - rule.lower, rule.lower};
            case Rule::Style::scale:
                return Change::centered((rule.value - 1) * sizes[part]);
            case Rule::Style::vel:
                return Change::centered(rule.value * duration_);
            default:
                return Change::centered(rule.value * duration_ * sizes[across[part]]);
        }
    }

    static Expression elapsed(Program& program) { return program.steps_since_start() * program.time_step(); }

    Components<Change> changes_since_start(Program& program) const {
        const Components<double> sizes = parts_of(start_);
        Components<Change> changes;
        Expression swelling = 1.0;
        for (int part = 0; part < 6; ++part) {
            const Rule& rule = rules_[part];
            if (rule.is_linear()) {
                const Change whole = whole_change(part);
                changes[part] = {program.ramp(0.0, whole.size), program.ramp(0.0, whole.lower)};
            } else if (rule.style == Rule::Style::trate) {
                changes[part] = Change::centered(sizes[part] * (exp(rule.value * elapsed(program)) - 1.0));
            } else if (rule.style == Rule::Style::wiggle) {
                changes[part] =
                    Change::centered(rule.value * sin(2 * std::numbers::pi / rule.period * elapsed(program)));
            } else if (rule.style == Rule::Style::variable) {
                changes[part] = Change::centered(rule.change.scalar(program));
            }
            swelling *= part < 3 ? 1.0 + changes[part].size / sizes[part] : 1.0;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (rules_[axis].style == Rule::Style::volume) {
                changes[axis] =
                    Change::centered(sizes[axis] * (1.0 / (follower_count() == 2 ? sqrt(swelling) : swelling) - 1.0));
            }
        }
        return changes;
    }

    Change rate_of(Program& program, int part, const Expression& present, const Change& move) const {
        const Rule& rule = rules_[part];
        switch (rule.style) {
            case Rule::Style::trate:
                return Change::centered(rule.value * present);
            case Rule::Style::wiggle: {
                const double frequency = 2 * std::numbers::pi / rule.period;
                return Change::centered(rule.value * frequency * cos(frequency * elapsed(program)));
            }
            case Rule::Style::variable:
                return Change::centered(rule.rate.scalar(program));
            case Rule::Style::volume:
                return Change::centered(move.size / (static_cast<double>(interval_) * program.time_step()));
            default: {
                const Change whole = whole_change(part);
                const double per_time = duration_ != 0 ? 1 / duration_ : 0;
                return {per_time * whole.size, per_time * whole.lower};
            }
        }
    }

    /// How often each atom has gone round the box along each edge.
    Vector note_windings(Program& program) const {
        const AtomView atoms = program.atoms(group);
        Vector windings = atoms.image() + atoms.boxes_outside();
        for (int axis = 0; axis < std::ssize(windings_); ++axis) {
            atoms.set(windings_[axis], windings[axis]);
        }
        return windings;
    }

    /// An atom that crosses a face enters an image of the box which moves against this one.
    void remap_velocities(Program& program) const {
        if (late_box->remaps_velocities) {
            const AtomView atoms = program.atoms(group);
            const Vector before{atoms[windings_[0]], atoms[windings_[1]], atoms[windings_[2]]};
            atoms.set_velocity(atoms.velocity() -
                               late_box->rates->in(program).edges * (note_windings(program) - before));
        }
    }

    std::int64_t interval_;
    Components<Rule> rules_;
    bool flips_ = true;
    Cell<double> defined_, start_;
    double duration_ = 0;
    std::vector<AtomColumn> windings_;
};

}  // namespace

std::unique_ptr<Fix> fix_deform(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Deform>(name, job, words);
}

}  // namespace brisk::lammps

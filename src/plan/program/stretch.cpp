#include "plan/program/stretch.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "plan/tape.h"

namespace brisk {
namespace {

using Scope = Pass::Scope;
using Place = std::uint32_t;

/// More operations than these are worth a pass of their own, rather than being repeated for each atom.
constexpr std::ptrdiff_t most_repeated_operations = 64;

Tape flatten(const Stretch& stretch) {
    Pass all;
    for (const Stretch::Sum& sum : stretch.sums) {
        all.assignments.push_back({sum.target, sum.value});
    }
    for (const auto& [target, values] : stretch.writes) {
        for (const Expression& value : values) {
            all.assignments.push_back({target, value});
        }
    }
    return Tape(all);
}

/// Offers a pass to each scope in turn, from wide to narrow, until all is done. A value has a home while some variable
/// holds it; any other is computed anew by each pass that needs it.
class Scheduler {
public:
    Scheduler(const Stretch& stretch, StepProgram& program)
        : tape_(flatten(stretch)), program_(program), interval_(stretch.interval), homes_(size()), awaited_(size()) {
        auto result = tape_.assignments.begin();
        for (const Stretch::Sum& sum : stretch.sums) {
            sums_.push_back({sum.target, sum.over, (result++)->place, sum.outlasts});
        }
        for (const auto& [target, values] : stretch.writes) {
            std::vector<Place>& places = writes_[target];
            for (std::size_t count = 0; count < values.size(); ++count) {
                places.push_back((result++)->place);
            }
        }
        for (Place place = 0; place < size(); ++place) {
            scopes_.push_back(classify(place, stretch.noise_scopes));
        }
        check_scopes();
    }

    std::vector<Pass> passes() {
        for (bool insists = false; !writes_.empty() || std::ranges::any_of(sums_, is_owed);) {
            const std::size_t before = passes_.size();
            offer_wide(Scope::once, insists);
            offer_wide(Scope::bodies, insists);
            offer_atoms();
            insists = passes_.size() == before;
        }
        return std::move(passes_);
    }

private:
    struct Sum {
        Variable target;
        Scope over;
        Place value;
        bool outlasts;
        bool is_taken = false;
        std::optional<Place> result;
    };
    using Homes = std::vector<std::optional<Variable>>;
    using Flags = std::vector<char>;
    using Writes = std::map<Variable, Place>;

    static bool is_owed(const Sum& sum) { return sum.outlasts && !sum.is_taken; }

    Place size() const { return static_cast<Place>(tape_.instructions.size()); }
    Operation operation(Place place) const { return tape_.instructions[place].operation; }
    bool has_operands(Place place) const { return operation(place) > Operation::variable; }

    Scope classify(Place place, const std::map<Variable, Scope>& noise_scopes) {
        const Tape::Instruction& instruction = tape_.instructions[place];
        if (has_operands(place)) {
            const auto& [a, b, c] = instruction.operands;
            return std::min({scopes_[a], scopes_[b], scopes_[c]});
        }
        if (instruction.operation == Operation::constant) {
            return Scope::once;
        }
        if (const auto noise = noise_scopes.find(instruction.variable); noise != noise_scopes.end()) {
            return noise->second;
        }
        if (const auto sum = std::ranges::find(sums_, instruction.variable, &Sum::target); sum != sums_.end()) {
            sum->result = place;
            awaited_[place] = &*sum;
        } else {
            homes_[place] = instruction.variable;
        }
        return scope_of(instruction.variable);
    }

    void check_scopes() const {
        const bool is_sound =
            std::ranges::all_of(sums_, [&](const Sum& sum) { return scopes_[sum.value] >= sum.over; }) &&
            std::ranges::all_of(writes_,
                                [&](auto& write) { return scopes_[write.second.back()] >= scope_of(write.first); });
        if (!is_sound) {
            throw std::logic_error("a step program gives a value of each atom or body to something wider");
        }
    }

    /// What a pass of this scope could compute now.
    Flags find_ready(Scope scope) const {
        Flags ready(size());
        for (Place place = 0; place < size(); ++place) {
            const auto& [a, b, c] = tape_.instructions[place].operands;
            const bool is_drawn_here = operation(place) == Operation::variable && scopes_[place] == scope;
            ready[place] = static_cast<char>(
                homes_[place] || operation(place) == Operation::constant ||
                (has_operands(place) ? ready[a] && ready[b] && ready[c] : is_drawn_here && !awaited_[place]));
        }
        return ready;
    }

    /// What is needed for all but the `written` values and the sums that are taken. It looks no further than `stops`.
    template <class Stops>
    Flags find_live(const Writes& written, const Stops& stops) const {
        Flags live(size());
        for (const auto& [target, values] : writes_) {
            if (const auto done = written.find(target); done == written.end() || done->second != values.back()) {
                live[values.back()] = 1;
            }
        }
        for (const Sum& sum : sums_) {
            live[sum.value] |= static_cast<char>(is_owed(sum));
        }
        for (Place place = size(); place-- > 0;) {
            if (!live[place] || stops(place)) {
                continue;
            }
            if (has_operands(place)) {
                for (const Place operand : tape_.instructions[place].operands) {
                    live[operand] = 1;
                }
            } else if (awaited_[place] && !awaited_[place]->is_taken) {
                live[awaited_[place]->value] = 1;
            }
        }
        return live;
    }

    Flags find_live() const {
        return find_live({}, [&](Place place) { return homes_[place].has_value(); });
    }

    /// The sums over this scope that are wanted and not yet taken.
    std::vector<Sum*> open_sums(Scope over, const Flags& live) {
        std::vector<Sum*> open;
        for (Sum& sum : sums_) {
            if (sum.over == over && !sum.is_taken && (sum.outlasts || (sum.result && live[*sum.result]))) {
                open.push_back(&sum);
            }
        }
        return open;
    }

    Homes homes_after(const Writes& written) const {
        Homes homes = homes_;
        std::ranges::replace_if(
            homes, [&](const auto& home) { return home && written.contains(*home); }, std::nullopt);
        for (const auto& [target, place] : written) {
            if (scopes_[place] == scope_of(target) && operation(place) != Operation::constant) {
                homes[place] = target;
            }
        }
        return homes;
    }

    void offer_wide(Scope scope, bool insists) {
        const Flags live = find_live();
        bool has_arrivals = false;
        bool comes_again = false;
        for (const Sum& sum : sums_) {
            if (scope_of(sum.target) == scope && sum.result && awaited_[*sum.result] && live[*sum.result]) {
                (sum.is_taken ? has_arrivals : comes_again) = true;
                if (sum.is_taken) {
                    awaited_[*sum.result] = nullptr;
                    homes_[*sum.result] = sum.target;
                }
            }
        }
        const Flags ready = find_ready(scope);
        Writes written;
        for (const auto& [target, values] : writes_) {
            if (scope_of(target) == scope && ready[values.back()]) {
                written[target] = values.back();
            }
        }
        std::vector<Sum*> sums = open_sums(scope, live);
        std::erase_if(sums, [&](const Sum* sum) { return !ready[sum->value]; });

        std::ptrdiff_t work = 0;
        bool draws = false;
        for (Place place = 0; place < size(); ++place) {
            if (live[place] && ready[place] && scopes_[place] == scope && !homes_[place]) {
                work += has_operands(place) ? 1 : 0;
                draws = draws || operation(place) == Operation::variable;
            }
        }
        const bool is_worthwhile = work > (scope == Scope::once ? most_repeated_operations : 0);
        const bool has_duties = !written.empty() || draws;
        if (has_arrivals || !sums.empty() || (insists && has_duties) ||
            (!comes_again && (has_duties || is_worthwhile))) {
            take(sums);
            hand_on(scope, ready, written);
            emit(scope, written, sums);
        }
    }

    /// Adds to `written` all else that this pass can compute and a later one needs.
    void hand_on(Scope scope, const Flags& ready, Writes& written) {
        const Homes homes = homes_after(written);
        const auto is_handed_on = [&](Place place) {
            return !homes[place] && ready[place] && scopes_[place] == scope && operation(place) != Operation::constant;
        };
        const Flags live = find_live(written, [&](Place place) { return homes[place] || is_handed_on(place); });
        for (Place place = 0; place < size(); ++place) {
            if (live[place] && is_handed_on(place)) {
                written[add_variable(program_, scope)] = place;
            }
        }
    }

    void offer_atoms() {
        const Flags ready = find_ready(Scope::atoms);
        std::vector<Sum*> sums = open_sums(Scope::atoms, find_live());
        bool is_last = std::erase_if(sums, [&](const Sum* sum) { return !ready[sum->value]; }) == 0;
        Writes written;
        for (const auto& [target, values] : writes_) {
            if (scope_of(target) == Scope::atoms) {
                const auto latest = std::find_if(values.rbegin(), values.rend(), [&](Place p) { return ready[p]; });
                is_last = is_last && latest == values.rbegin();
                if (latest != values.rend()) {
                    written[target] = *latest;
                }
            }
        }
        if (!sums.empty() || (is_last && !written.empty())) {
            take(sums);
            while (spare_a_variable(written)) {
            }
            emit(Scope::atoms, written, sums);
        }
    }

    /// Puts off a write that would lose a value which is still needed. To repeat work costs less than another column.
    bool spare_a_variable(Writes& written) const {
        const Homes homes = homes_after(written);
        const Flags live = find_live(written, [&](Place place) { return homes[place] || homes_[place]; });
        std::size_t spared = 0;
        for (Place place = 0; place < size(); ++place) {
            if (live[place] && homes_[place] && !homes[place]) {
                spared += written.erase(*homes_[place]);
            }
        }
        return spared > 0;
    }

    static void take(const std::vector<Sum*>& sums) {
        for (Sum* sum : sums) {
            sum->is_taken = true;
        }
    }

    void emit(Scope scope, const Writes& written, const std::vector<Sum*>& sums) {
        Pass& pass = passes_.emplace_back(Pass{.scope = scope, .interval = interval_});
        std::vector<std::optional<Expression>> known(size());
        for (const Sum* sum : sums) {
            pass.sums.push_back({sum->target, spell(sum->value, known)});
        }
        for (const auto& [target, place] : written) {
            if (homes_[place] != target) {
                pass.assignments.push_back({target, spell(place, known)});
            }
            if (const auto write = writes_.find(target); write != writes_.end()) {
                std::vector<Place>& values = write->second;
                values.erase(values.begin(), std::find(values.rbegin(), values.rend(), place).base());
                if (values.empty()) {
                    writes_.erase(write);
                }
            }
        }
        homes_ = homes_after(written);
    }

    Expression spell(Place place, std::vector<std::optional<Expression>>& known) const {
        if (!known[place]) {
            const Tape::Instruction& instruction = tape_.instructions[place];
            const auto& [a, b, c] = instruction.operands;
            known[place] = homes_[place]         ? Expression(*homes_[place])
                           : has_operands(place) ? Expression::apply(instruction.operation, spell(a, known),
                                                                     spell(b, known), spell(c, known))
                           : instruction.operation == Operation::constant ? Expression(instruction.value)
                                                                          : Expression(instruction.variable);
        }
        return *known[place];
    }

    Tape tape_;
    StepProgram& program_;
    std::int64_t interval_;
    std::vector<Sum> sums_;
    std::map<Variable, std::vector<Place>> writes_;  ///< Those still to come.
    std::vector<Scope> scopes_;
    Homes homes_;
    std::vector<const Sum*> awaited_;  ///< For the result of a sum, until it can be read.
    std::vector<Pass> passes_;
};

}  // namespace

Scope scope_of(Variable variable) {
    if (variable.kind == Variable::Kind::body_column) {
        return Scope::bodies;
    }
    return variable.kind >= Variable::Kind::global && variable.kind <= Variable::Kind::potential_energy ? Scope::once
                                                                                                        : Scope::atoms;
}

Variable add_variable(StepProgram& program, Scope scope) {
    const auto next = [](std::size_t& count) { return static_cast<std::uint32_t>(count++); };
    return scope == Scope::once     ? Variable{Variable::Kind::global, next(program.global_count)}
           : scope == Scope::bodies ? Variable{Variable::Kind::body_column, next(program.body_column_count)}
                                    : Variable{Variable::Kind::atom_column, next(program.atom_column_count)};
}

std::vector<Pass> schedule(const Stretch& stretch, StepProgram& program) {
    return Scheduler(stretch, program).passes();
}

}  // namespace brisk

#include "backend/cpu/ranks/rank_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "backend/cpu/molecular/list_lives.h"
#include "backend/cpu/ranks/member.h"
#include "backend/cpu/scheme.h"
#include "domain/messages.h"

namespace brisk {
namespace {

using cpu::Member;

struct Order {
    enum class Verb { load, reload, evaluate, advance, snapshot, list_pairs, count_work, leave };

    Verb verb;
    Fields wanted;
    std::int64_t steps = 0;
    Member::Terms terms;
};

/// An AtomFault, with the atom's number in the whole system.
struct Fault {
    std::int64_t step;
    AtomFault::Kind kind;
    std::int32_t atom;
};

/// Runs `work` on all ranks. If it fails on any, it ends on all, and the first rank throws the earliest failure.
template <class Work>
void together(Communicator& ranks, const std::optional<Member>& member, const Work& work) {
    std::vector<Fault> faults;
    std::string message;
    try {
        work();
        ranks.roll_call();
        return;
    } catch (const FailureElsewhere&) {
        // That rank will say what it was.
    } catch (const AtomFault& fault) {
        const auto atom = static_cast<std::int32_t>(fault.atom);
        faults.push_back({fault.step, fault.kind, member ? member->number_of(atom) : atom});
        ranks.report_failure();
    } catch (const std::exception& error) {
        message = error.what();
        ranks.report_failure();
    }
    std::vector<Fault> all;
    for (const std::vector<Fault>& some : domain::collect(ranks, faults)) {
        all.insert(all.end(), some.begin(), some.end());
    }
    const std::vector<std::string> messages = domain::collect(ranks, message);
    if (!all.empty()) {
        const Fault first =
            std::ranges::min(all, {}, [](const Fault& fault) { return std::tie(fault.step, fault.kind, fault.atom); });
        throw AtomFault(first.kind, first.atom, first.step);
    }
    if (ranks.rank() == 0) {
        throw Error(std::ranges::max(messages));
    }
}

/// Gives the first rank's.
Order pass_on(Communicator& ranks, Order order) {
    ranks.meet_patiently();
    const std::string bytes = domain::broadcast(ranks, {reinterpret_cast<const char*>(&order), sizeof order});
    bytes.copy(reinterpret_cast<char*>(&order), sizeof order);
    return order;
}

class RankBackend final : public Backend {
public:
    RankBackend(Communicator& ranks, int threads, int instruction_set)
        : ranks_(ranks), threads_(threads), instruction_set_(instruction_set) {}

    std::string description() const override {
        return fmt::format("{} on each of {} ranks", member_->description(), ranks_.size());
    }

    void load(const System& system, const State& state, const StepPlan& plan, Precision precision) override {
        cpu::require_scheme(plan.scheme, system.force_field);
        const Member::Terms terms{threads_, instruction_set_, precision, cpu::choose_list_lives(system, state, plan),
                                  state.box.volume()};
        const Member::Whole whole{system, state, plan};
        lead({.verb = Order::Verb::load, .terms = terms}, [&] { member_.emplace(ranks_, terms, &whole); });
    }

    bool try_reload(const State& state) override {
        bool has_reloaded = false;
        lead({Order::Verb::reload}, [&] { has_reloaded = member_->try_reload(&state); });
        return has_reloaded;
    }

    void evaluate(Fields wanted) override {
        lead({Order::Verb::evaluate, wanted}, [&] { member_->evaluate(wanted); });
    }

    void advance(std::int64_t steps, Fields wanted) override {
        lead({Order::Verb::advance, wanted, steps}, [&] { member_->advance(steps, wanted); });
    }

    Frame snapshot(Fields wanted) override {
        Frame frame;
        lead({Order::Verb::snapshot, wanted}, [&] { frame = member_->snapshot(wanted); });
        return frame;
    }

    std::vector<ListedPair> listed_pairs() override {
        std::vector<ListedPair> pairs;
        lead({Order::Verb::list_pairs}, [&] { pairs = member_->listed_pairs(); });
        return pairs;
    }

    PairWork pair_work() override {
        PairWork work;
        lead({Order::Verb::count_work}, [&] { work = member_->pair_work(); });
        return work;
    }

    BackendStatistics statistics() const override { return member_ ? member_->statistics() : BackendStatistics{}; }

private:
    template <class Work>
    void lead(const Order& order, const Work& work) {
        pass_on(ranks_, order);
        together(ranks_, member_, work);
    }

    Communicator& ranks_;
    int threads_, instruction_set_;
    std::optional<Member> member_;
};

void obey(Communicator& ranks, const Order& order, std::optional<Member>& member) {
    switch (order.verb) {
        case Order::Verb::load:
            member.emplace(ranks, order.terms, nullptr);
            break;
        case Order::Verb::reload:
            member->try_reload(nullptr);
            break;
        case Order::Verb::evaluate:
            member->evaluate(order.wanted);
            break;
        case Order::Verb::advance:
            member->advance(order.steps, order.wanted);
            break;
        case Order::Verb::snapshot:
            member->snapshot(order.wanted);
            break;
        case Order::Verb::list_pairs:
            member->listed_pairs();
            break;
        case Order::Verb::count_work:
            member->pair_work();
            break;
        case Order::Verb::leave:
            break;
    }
}

}  // namespace

std::unique_ptr<Backend> make_rank_backend(Communicator& ranks, int threads, int instruction_set) {
    return std::make_unique<RankBackend>(ranks, threads, instruction_set);
}

void serve_first_rank(Communicator& ranks) {
    std::optional<Member> member;
    for (Order order = pass_on(ranks, {}); order.verb != Order::Verb::leave; order = pass_on(ranks, {})) {
        together(ranks, member, [&] { obey(ranks, order, member); });
    }
}

void dismiss_ranks(Communicator& ranks) { pass_on(ranks, {Order::Verb::leave}); }

}  // namespace brisk

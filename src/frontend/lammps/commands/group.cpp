#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/selection.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/operators.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

/// a, a:b or a:b:c.
struct Sequence {
    std::int64_t first, last, stride = 1;

    static Sequence take(Words& words) {
        if (words.peek().find(':') == std::string_view::npos) {
            const std::int64_t only = words.integer("a value", 0);
            return {only, only};
        }
        std::vector<std::int64_t> parts;
        const std::string_view text = words.word("a value");
        for (std::size_t start = 0, colon = 0; colon != std::string_view::npos; start = colon + 1) {
            colon = text.find(':', start);
            parts.push_back(parse_integer(text.substr(start, colon - start)).value_or(-1));
        }
        if (parts.size() > 3 || std::ranges::min(parts) < 0 || (parts.size() == 3 && parts[2] == 0)) {
            words.fail("a sequence is first:last or first:last:stride, in whole numbers");
        }
        return {parts[0], parts[1], parts.size() == 3 ? parts[2] : 1};
    }

    bool has(std::int64_t value) const { return value >= first && value <= last && (value - first) % stride == 0; }
};

/// Takes a comparison or a list of values.
std::function<bool(std::int64_t)> take_number_test(Words& words, const TypeLabels& labels) {
    const auto take_number = [&](std::string_view what) -> std::int64_t {
        const std::optional<int> type = labels.accept(words);
        return type ? *type + 1 : words.integer(what);
    };
    if (words.accept("<>")) {
        const Sequence range{take_number("the lower bound"), take_number("the upper bound")};
        return [range](std::int64_t value) { return range.has(value); };
    }
    if (words.peek().find_first_of("<>=!") == 0) {
        const BinaryOperator* const comparison =
            operator_at(words.choice("comparison", {"<", "<=", ">", ">=", "==", "!="}));
        return [comparison, bound = static_cast<double>(take_number("the bound"))](std::int64_t value) {
            return comparison->apply(static_cast<double>(value), bound) != 0;
        };
    }
    // Generated scripts list atoms by the thousand, so single values are searched and not scanned.
    std::vector<std::int64_t> singles;
    std::vector<Sequence> sequences;
    do {
        const std::optional<int> type = labels.accept(words);
        const Sequence sequence = type ? Sequence{*type + 1, *type + 1} : Sequence::take(words);
        sequence.first == sequence.last ? singles.push_back(sequence.first) : sequences.push_back(sequence);
    } while (!words.done());
    std::ranges::sort(singles);
    return [singles, sequences](std::int64_t value) {
        return std::ranges::binary_search(singles, value) ||
               std::ranges::any_of(sequences, [&](const Sequence& sequence) { return sequence.has(value); });
    };
}

Selection by_number(Job& job, Words& words) {
    const Atoms& atoms = job.world.atoms;
    const std::string_view style = words[2];
    if (style == "molecule") {
        atoms.require("mol");
    }
    const auto passes = take_number_test(words, style == "type" ? job.world.labels : TypeLabels{});
    const std::vector<std::int64_t>& numbers = style == "id" ? atoms.ids : atoms.molecules;
    const bool by_type = style == "type";
    return select_atoms(atoms,
                        [&](std::size_t atom) { return passes(by_type ? atoms.types[atom] + 1 : numbers[atom]); });
}

Selection by_set_operation(Job& job, Words& words) {
    const Atoms& atoms = job.world.atoms;
    const std::string_view style = words[2];
    const Groups first = job.world.groups.take(words);
    Groups others = 0;
    while (!words.done() || (others == 0 && style != "union")) {
        others |= job.world.groups.take(words);
    }
    const Groups all = first | others;
    if (style == "subtract") {
        return select_atoms(atoms, [&](std::size_t atom) { return atoms.in(atom, first) && !atoms.in(atom, others); });
    }
    const bool unites = style == "union";
    return select_atoms(
        atoms, [&](std::size_t atom) { return unites ? atoms.in(atom, all) : (atoms.groups[atom] & all) == all; });
}

Selection with_whole_molecules(Job& job, Words& words) {
    words.choice("keyword", {"molecule"});
    const Atoms& atoms = job.world.atoms;
    const Groups group = job.world.groups.at(words[1]);
    return whole_molecules(atoms, select_atoms(atoms, [&](std::size_t atom) { return atoms.in(atom, group); }));
}

struct GroupStyle {
    std::string_view name;
    Selection (*take)(Job&, Words&);  ///< The atoms to add; none for the styles that take all away.
};

constexpr GroupStyle group_styles[] = {
    {"clear", nullptr},
    {"delete", nullptr},
    {"empty", [](Job& job, Words&) { return Selection(job.world.atoms.size()); }},
    {"id", by_number},
    {"include", with_whole_molecules},
    {"intersect", by_set_operation},
    {"molecule", by_number},
    {"region", take_region_members},
    {"subtract", by_set_operation},
    {"type", by_number},
    {"union", by_set_operation},
    {"variable", take_variable_members},
};

bool is_in_use(const Job& job, Groups group) {
    return std::ranges::any_of(job.fixes, [&](const auto& fix) { return fix->group == group; }) ||
           std::ranges::any_of(job.computes, [&](const Compute& compute) { return compute.group == group; }) ||
           std::ranges::any_of(job.dumps, [&](const auto& dump) { return dump->group == group; });
}

void empty_out(Job& job, Words& words, bool deletes) {
    World& world = job.world;
    const Groups group = world.groups.at(words[1]);
    if (group == group_all || (deletes && is_in_use(job, group))) {
        words.fail_at(
            1, group == group_all ? "the group all cannot be changed" : "a fix, compute or dump uses this group");
    }
    for (Groups& groups : world.atoms.groups) {
        groups &= ~group;
    }
    if (deletes) {
        world.groups.erase(words[1]);
    }
}

void group(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const std::string id = take_new_id(words, "group");
    const GroupStyle& style = words.entry("style", group_styles);
    if (style.take == nullptr) {
        return empty_out(job, words, style.name == "delete");
    }
    const Groups group = find_or_add_group(world, id);
    const Selection added = style.take(job, words);
    for (std::size_t atom = 0; atom < added.size(); ++atom) {
        world.atoms.groups[atom] |= added[atom] ? group : 0;
    }
    job.console.write(fmt::format("{} atoms in group {}\n", world.atoms.count(group), id));
}

}  // namespace

CommandTable group_commands() { return {{"group", group, {2, names_in<group_styles>}}}; }

}  // namespace brisk::lammps

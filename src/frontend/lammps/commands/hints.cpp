// Commands that only tune how LAMMPS works. Brisk makes these choices itself.

#include <fmt/core.h>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

void pass_over(Job& /*job*/, Words& words) {
    words.word("the setting");
    words.seek(words.size());
}

void neighbor(Job& job, Words& words) {
    job.world.skin = words.non_negative("the skin");
    words.choice("style", {"bin", "nsq", "multi", "multi/old"});
}

void take_exclusion(World& world, Words& words) {
    using Kind = Exclusion::Kind;
    const std::string_view style = words.choice("style", {"none", "type", "group", "molecule/intra", "molecule/inter"});
    std::vector<Exclusion>& exclusions = world.topology.exclusions;
    if (style == "none") {
        std::erase_if(exclusions, [](const Exclusion& old) { return old.kind != Kind::outside_group; });
    } else if (style == "type") {
        world.require_box();
        exclusions.push_back({Kind::types, static_cast<std::uint32_t>(take_type(words, world)),
                              static_cast<std::uint32_t>(take_type(words, world))});
    } else if (style == "group") {
        exclusions.push_back({Kind::groups, world.groups.take(words), world.groups.take(words)});
    } else {
        world.atoms.require("mol");
        const Groups group = world.groups.take(words);
        exclusions.push_back(
            {style == "molecule/intra" ? Kind::within_molecules : Kind::between_molecules, group, group});
    }
}

void take_inclusion(World& world, Words& words) {
    std::vector<Exclusion>& exclusions = world.topology.exclusions;
    std::erase_if(exclusions, [](const Exclusion& old) { return old.kind == Exclusion::Kind::outside_group; });
    if (const Groups group = world.groups.take(words); group != group_all) {
        exclusions.push_back({Exclusion::Kind::outside_group, group, group});
    }
}

/// Of its keywords, exclude and include are physics.
void neigh_modify(Job& job, Words& words) {
    do {
        const std::string_view keyword =
            words.choice("keyword", {"delay", "every", "check", "once", "cluster", "include", "exclude", "page", "one",
                                     "binsize", "collection/type", "collection/interval"});
        if (keyword == "exclude") {
            take_exclusion(job.world, words);
        } else if (keyword == "include") {
            take_inclusion(job.world, words);
        } else if (keyword == "check" || keyword == "once" || keyword == "cluster") {
            words.yes_no(keyword);
        } else if (keyword.starts_with("collection")) {
            for (std::int64_t count = words.integer("the number of collections", 1); count > 0; --count) {
                words.word("a collection");
            }
        } else {
            words.non_negative(keyword);
        }
    } while (!words.done());
}

void check_timer(Words& words) {
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"off", "loop", "normal", "full", "sync", "nosync", "timeout", "every"});
        if (keyword == "every") {
            words.integer("the interval", 1);
        } else if (keyword == "timeout" && !words.accept("off") && !words.accept("unlimited")) {
            words.fail("a time limit is not supported");
        }
    }
}

void atom_modify(Job& /*job*/, Words& words) {
    do {
        const std::string_view keyword = words.choice("keyword", {"id", "map", "first", "sort"});
        words.word("the setting");
        if (keyword == "sort") {
            words.non_negative("the bin size");
        }
    } while (!words.done());
}

void newton(Job& /*job*/, Words& words) {
    words.yes_no("newton");
    if (!words.done()) {
        words.yes_no("newton");
    }
}

}  // namespace

CommandTable hint_commands() {
    return {{"atom_modify", atom_modify}, {"balance", pass_over},
            {"box", pass_over},           {"comm_modify", pass_over},
            {"comm_style", pass_over},    {"neigh_modify", neigh_modify},
            {"neighbor", neighbor},       {"newton", newton},
            {"package", pass_over},       {"processors", pass_over},
            {"suffix", pass_over},        {"timer", [](Job&, Words& words) { check_timer(words); }, {}, check_timer}};
}

}  // namespace brisk::lammps

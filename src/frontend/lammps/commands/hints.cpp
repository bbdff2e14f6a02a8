// Commands that only tune how LAMMPS works. Brisk makes these choices itself.

#include <fmt/core.h>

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

void check_neigh_modify(Words& words) {
    do {
        const std::string_view keyword =
            words.choice("keyword", {"delay", "every", "check", "once", "cluster", "include", "exclude", "page", "one",
                                     "binsize", "collection/type", "collection/interval"});
        if (keyword == "exclude" || keyword == "include") {
            if (!words.accept(keyword == "exclude" ? "none" : "all")) {
                words.fail(fmt::format("{} turns interactions off, which is not supported", keyword),
                           "give those types a pair_coeff with no interaction instead");
            }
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
    return {{"atom_modify", atom_modify},
            {"balance", pass_over},
            {"box", pass_over},
            {"comm_modify", pass_over},
            {"comm_style", pass_over},
            {"neigh_modify", [](Job&, Words& words) { check_neigh_modify(words); }, {}, check_neigh_modify},
            {"neighbor", neighbor},
            {"newton", newton},
            {"package", pass_over},
            {"processors", pass_over},
            {"suffix", pass_over},
            {"timer", [](Job&, Words& words) { check_timer(words); }, {}, check_timer}};
}

}  // namespace brisk::lammps

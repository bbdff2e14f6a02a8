#include "frontend/lammps/pair/long_range.h"

#include <fmt/core.h>

#include "frontend/lammps/command.h"

namespace brisk::lammps {

namespace {

struct MeshKeyword {
    std::string_view name;
    int value_count = 1;
};

/// All but the first two concern only the mesh.
constexpr MeshKeyword keywords[] = {
    {"gewald"},      {"compute"},       {"collective"}, {"cutoff/adjust"},     {"diff"},
    {"disp/auto"},   {"fftbench"},      {"force"},      {"force/disp/kspace"}, {"force/disp/real"},
    {"gewald/disp"}, {"kmax/ewald", 3}, {"mesh", 3},    {"mesh/disp", 3},      {"minorder"},
    {"mix/disp"},    {"order"},         {"order/disp"}, {"overlap"},           {"pressure/scalar"},
    {"slab"},        {"splittol"}};

}  // namespace

std::vector<std::string_view> LongRange::style_names() { return {"ewald", "none", "pppm", "pppm/cg", "pppm/stagger"}; }

void LongRange::set_style(Words& words) {
    *this = {};
    style_ = style_names()[take_style(words, "style", style_names())];
    location_ = words.location();
    if (style_ != "none") {
        words.real("the accuracy");
    }
    if (style_ == "pppm/cg" && !words.done()) {
        words.real("the smallest charge");
    }
}

void LongRange::modify(Words& words) {
    if (style_ == "none") {
        words.fail_line("there is no kspace style yet", "put kspace_style before this");
    }
    do {
        const MeshKeyword& keyword = words.entry("keyword", keywords);
        if (keyword.name == "gewald") {
            splitting_ = words.non_negative("gewald");
        } else if (keyword.name == "compute") {
            is_computed_ = words.yes_no("compute");
        } else {
            for (int taken = 0; taken < keyword.value_count; ++taken) {
                words.word(fmt::format("a value for {}", keyword.name));
            }
        }
    } while (!words.done());
}

void LongRange::check() const {
    if (style_ != "none" && is_computed_) {
        throw Error(
            fmt::format("kspace_style {} ({}) is not supported, as Brisk has no long-range solver. Use a coul/dsf or "
                        "coul/wolf pair style, or \"kspace_modify gewald G compute no\" for the real-space part alone",
                        style_, location_));
    }
}

double LongRange::splitting() const {
    if (splitting_ == 0) {
        throw Error("a coul/long pair style needs kspace_style, and \"kspace_modify gewald G compute no\"");
    }
    return splitting_;
}

}  // namespace brisk::lammps

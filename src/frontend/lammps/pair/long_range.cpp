#include "frontend/lammps/pair/long_range.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/ewald_estimates.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

struct Keyword {
    std::string_view name;
    void (*take)(Words&, KspaceRequest&);
};

template <int Count>
void pass_over(Words& words, KspaceRequest& /*request*/) {
    for (int taken = 0; taken < Count; ++taken) {
        words.word("a value");
    }
}

Vec3i take_counts(Words& words) {
    Vec3i counts;
    for (int axis = 0; axis < 3; ++axis) {
        counts[axis] = static_cast<int>(words.integer("a count", 0, 1 << 14));
    }
    if (counts != Vec3i{} && std::min({counts.x, counts.y, counts.z}) == 0) {
        words.fail("all three counts must be zero, or none");
    }
    return counts;
}

void take_slab(Words& words, KspaceRequest& request) {
    if (words.accept("nozforce") || words.accept("ew2d")) {
        words.fail("this kind of slab is not supported", "write a factor, such as 3.0");
    }
    request.is_slab = true;
    request.slab_factor = words.real("the volume factor");
    if (request.slab_factor <= 1) {
        words.fail("the volume factor must be above 1", "3.0 is usual");
    }
}

constexpr Keyword keywords[] = {
    {"compute", [](Words& words, KspaceRequest& request) { request.is_computed = words.yes_no("compute"); }},
    {"force",
     [](Words& words, KspaceRequest& request) {
         const double accuracy = words.real("the accuracy");
         request.accuracy = accuracy > 0 ? std::optional(accuracy) : std::nullopt;
     }},
    {"gewald", [](Words& words, KspaceRequest& request) { request.beta = words.non_negative("gewald"); }},
    {"kmax/ewald", [](Words& words, KspaceRequest& request) { request.wave_counts = take_counts(words); }},
    {"mesh", [](Words& words, KspaceRequest& request) { request.mesh = take_counts(words); }},
    {"order",
     [](Words& words, KspaceRequest& request) { request.order = static_cast<int>(words.integer("the order", 2, 7)); }},
    {"slab", take_slab},
    // These concern speed, or sums that no supported pair style asks for.
    {"collective", pass_over<1>},
    {"cutoff/adjust", pass_over<1>},
    {"diff", pass_over<1>},
    {"disp/auto", pass_over<1>},
    {"fftbench", pass_over<1>},
    {"force/disp/kspace", pass_over<1>},
    {"force/disp/real", pass_over<1>},
    {"gewald/disp", pass_over<1>},
    {"mesh/disp", pass_over<3>},
    {"minorder", pass_over<1>},
    {"mix/disp", pass_over<1>},
    {"order/disp", pass_over<1>},
    {"overlap", pass_over<1>},
    {"pressure/scalar", pass_over<1>},
    {"splittol", pass_over<1>}};

void check_boundaries(const Domain& domain, bool is_slab) {
    if (domain.dimension == 2) {
        throw Error("a kspace style needs three dimensions");
    }
    const bool has_fixed_z = domain.lower_faces[2] == Face::fixed && domain.upper_faces[2] == Face::fixed;
    if (!domain.is_periodic(0) || !domain.is_periodic(1) || !(is_slab ? has_fixed_z : domain.is_periodic(2))) {
        throw Error("a kspace style needs \"boundary p p p\", or \"boundary p p f\" with \"kspace_modify slab 3.0\"");
    }
}

}  // namespace

std::vector<std::string_view> LongRange::style_names() {
    return {"ewald",     "ewald/disp",      "none",         "pppm",      "pppm/cg",
            "pppm/disp", "pppm/disp/tip4p", "pppm/stagger", "pppm/tip4p"};
}

void LongRange::set_style(Words& words) {
    request_ = {.style = style_names()[take_style(words, "style", style_names())]};
    location_ = words.location();
    if (is_on()) {
        request_.relative_accuracy = words.positive("the accuracy");
    }
    if (request_.style == "pppm/cg" && !words.done()) {
        words.real("the smallest charge");
    }
}

void LongRange::modify(Words& words) {
    if (!is_on()) {
        words.fail_line("there is no kspace style yet", "put kspace_style before this");
    }
    do {
        words.entry("keyword", keywords).take(words, request_);
    } while (!words.done());
}

std::optional<EwaldSettings> LongRange::settings(const World& world, std::optional<double> cutoff,
                                                 bool has_water_site) const {
    if (!is_on()) {
        if (cutoff) {
            throw Error("a long-range pair style needs a kspace style, such as \"kspace_style pppm 1e-4\"");
        }
        return {};
    }
    const bool wants_water_site = request_.style.ends_with("tip4p");
    if (!cutoff || wants_water_site != has_water_site) {
        throw Error(fmt::format("kspace_style {} ({}) needs a pair style that ends in {}{}", request_.style, location_,
                                wants_water_site ? "tip4p/long" : "coul/long",
                                has_water_site && cutoff ? "; for TIP4P, write pppm/tip4p" : ""));
    }
    if (*cutoff == 0) {
        throw Error("a kspace style needs a Coulomb cut-off above zero");
    }
    world.atoms.require("q");
    check_boundaries(world.domain, request_.is_slab);
    return estimate_ewald(request_, world, *cutoff);
}

}  // namespace brisk::lammps

#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/box.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// The units come last on the line, but count for all of it.
Vec3d find_scale(const World& world, Words& words) {
    const std::size_t start = words.position();
    Vec3d scale = world.lattice.spacing;
    for (std::size_t index = start; index < words.size(); ++index) {
        if (words[index] == "units") {
            words.seek(index + 1);
            scale = take_length_scale(words, world);
        }
    }
    words.seek(start);
    return scale;
}

class BoxChanger {
public:
    BoxChanger(Job& job, Words& words, Groups group)
        : job_(job), domain_(job.world.domain), words_(words), group_(group), scale_(find_scale(job.world, words)) {}

    void take_change() {
        const std::string_view keyword = words_.choice(
            "keyword", {"x", "y", "z", "xy", "xz", "yz", "boundary", "ortho", "triclinic", "set", "remap", "units"});
        if (keyword.size() == 1) {
            change_edge(keyword[0] - 'x');
        } else if (keyword.size() == 2) {
            change_tilt(keyword);
        } else if (keyword == "boundary") {
            change_boundary();
        } else if (keyword == "ortho" || keyword == "triclinic") {
            if (keyword == "ortho" && domain_.box().is_tilted()) {
                words_.fail("the box has tilts; set them to zero first");
            }
            domain_.triclinic = keyword == "triclinic";
        } else if (keyword == "units") {
            words_.word("the units");
        } else {
            if (keyword == "remap") {
                carry_atoms();
            }
            saved_ = domain_.box();
        }
    }

private:
    void change_edge(int axis) {
        if (axis == 2 && domain_.dimension == 2) {
            words_.fail("a 2D box cannot change along z");
        }
        const std::string_view style = words_.choice("style", {"final", "delta", "scale"});
        const double volume = domain_.volume();
        if (style == "scale") {
            scale_edge(axis, words_.positive("the factor"));
        } else {
            const double share = style == "delta" ? 1 : 0;
            domain_.lo[axis] = share * domain_.lo[axis] + scale_[axis] * words_.real("the lower bound");
            domain_.hi[axis] = share * domain_.hi[axis] + scale_[axis] * words_.real("the upper bound");
        }
        // The one or two edges that follow may make up for it.
        std::vector<int> yielding;
        while (words_.remaining() >= 2 && words_[words_.position() + 1] == "volume") {
            yielding.push_back(take_axis(words_));
            if (yielding.front() == axis || yielding.back() == axis || yielding.size() > 2 ||
                yielding.back() >= domain_.dimension) {
                words_.fail("this edge cannot make up for the change");
            }
            words_.word("the style");
        }
        const double factor = std::pow(volume / domain_.volume(), 1.0 / static_cast<double>(yielding.size()));
        for (const int other : yielding) {
            scale_edge(other, factor);
        }
        establish();
    }

    void scale_edge(int axis, double factor) {
        const double middle = (domain_.lo[axis] + domain_.hi[axis]) / 2;
        const double half = factor * (domain_.hi[axis] - middle);
        domain_.lo[axis] = middle - half;
        domain_.hi[axis] = middle + half;
    }

    void change_tilt(std::string_view name) {
        if (!domain_.triclinic) {
            words_.fail("the box is not triclinic", "put the keyword triclinic before this");
        }
        double& tilt = name == "xy" ? domain_.xy : name == "xz" ? domain_.xz : domain_.yz;
        const bool adds = words_.choice("style", {"final", "delta"}) == "delta";
        tilt = (adds ? tilt : 0) + scale_[name[0] - 'x'] * words_.real("the tilt");
        establish();
    }

    void change_boundary() {
        take_boundary(words_, domain_);
        for (Vec3i& image : job_.world.atoms.images) {
            for (int axis = 0; axis < 3; ++axis) {
                image[axis] *= domain_.is_periodic(axis) ? 1 : 0;
            }
        }
        establish();
    }

    void establish() {
        domain_.establish();
        job_.console.write(fmt::format("  {}\n", domain_.describe()));
    }

    void carry_atoms() {
        Atoms& atoms = job_.world.atoms;
        const Box box = domain_.box();
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            if (atoms.in(atom, group_)) {
                atoms.positions[atom] = box.from_fractional(saved_.to_fractional(atoms.positions[atom]));
            }
        }
    }

    Job& job_;
    Domain& domain_;
    Words& words_;
    Groups group_;
    Vec3d scale_;
    Box saved_ = domain_.box();  ///< That which `remap` carries the atoms from.
};

void change_box(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const Groups group = world.groups.take(words);
    job.console.write("Changing box ...\n");
    BoxChanger changer(job, words, group);
    do {
        changer.take_change();
    } while (!words.done());
    world.settle_atoms();
}

}  // namespace

CommandTable change_box_commands() { return {{"change_box", change_box}}; }

}  // namespace brisk::lammps

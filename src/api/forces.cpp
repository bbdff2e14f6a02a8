#include "brisk/forces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/arguments.h"
#include "api/open_script.h"
#include "base/text.h"
#include "engine/simulation.h"
#include "frontend/lammps/run/translation.h"

namespace brisk {
namespace {

/// What the choices of hardware and mesh are made for.
constexpr std::int64_t expected_calls = 1000;

int count_types(const Interactions& interactions) {
    const auto& types = interactions.types;
    const int count =
        interactions.type_count > 0 || types.empty() ? std::max(interactions.type_count, 1) : std::ranges::max(types);
    if (!types.empty() && (std::ranges::min(types) < 1 || std::ranges::max(types) > count)) {
        throw Error(fmt::format("types count from 1, up to {}, but these go from {} to {}", count,
                                std::ranges::min(types), std::ranges::max(types)));
    }
    return count;
}

}  // namespace

class ForceCalculator::Implementation {
public:
    Implementation(const Interactions& interactions, const Options& options)
        : script_({}, options), simulation_(script_.options().engine) {
        const std::size_t count = interactions.types.size();
        if (!interactions.charges.empty()) {
            api::require_count(interactions.charges.size(), count, "charges");
        }
        if (!std::ranges::all_of(interactions.charges, [](double charge) { return std::isfinite(charge); })) {
            throw Error("the charges must be finite");
        }
        if (!std::ranges::all_of(interactions.units, is_letter)) {
            throw Error(fmt::format("there are no units \"{}\"", interactions.units));
        }
        script_.execute(
            "the settings",
            fmt::format("units {}\natom_style charge\nregion cell block 0 1 0 1 0 1\ncreate_box {} cell\nmass * 1",
                        interactions.units, count_types(interactions)));
        script_.execute("commands", interactions.commands);
        lammps::Atoms& atoms = script_.job().world.atoms;
        if (!script_.job().world.domain.exists || atoms.size() > 0 || !atoms.style.has_charges ||
            script_.job().world.type_count() != count_types(interactions)) {
            throw Error("the commands must only set interactions, and leave box and atoms alone");
        }
        atoms.positions.resize(count);
        std::ranges::transform(interactions.types, std::back_inserter(atoms.types), [](int type) { return type - 1; });
        atoms.complete_new_atoms();
        std::ranges::copy(interactions.charges, atoms.charges.begin());
        state_.images.resize(count);
        state_.velocities.resize(count);
    }

    ForceResult compute(Vectors positions, const Cell& cell, bool wants_atom_energies) {
        api::require_count(positions.size(), state_.images.size(), "positions");
        api::require_finite(positions, "positions");
        const api::Orientation orientation(cell);
        if (cell.periodic != state_.box.periodic) {
            evaluator_.reset();
        }
        state_.box = orientation.box();
        state_.positions.resize(positions.size());
        std::ranges::transform(positions, state_.positions.begin(),
                               [&](const Vector& at) { return orientation.to_box(api::as_vec3(at)); });
        if (!evaluator_) {
            set_up();
        }
        Frame frame =
            evaluator_->evaluate(state_, {.totals = true, .forces = true, .atom_energies = wants_atom_energies});

        ForceResult result{
            frame.totals.potential_energy(), {}, std::vector<Vector>(positions.size()), std::move(frame.atom_energies)};
        std::ranges::transform(frame.forces, result.forces.begin(),
                               [&](const Vec3d& force) { return api::as_vector(orientation.from_box(force)); });
        const Tensor& w = frame.totals.virial;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3d unit;
            unit[axis] = 1;
            const Vec3d u = orientation.to_box(unit);
            result.virial[axis] = api::as_vector(orientation.from_box(
                {dot({w.xx, w.xy, w.xz}, u), dot({w.xy, w.yy, w.yz}, u), dot({w.xz, w.yz, w.zz}, u)}));
        }
        return result;
    }

private:
    /// A mesh is chosen for the first configuration.
    void set_up() {
        lammps::World& world = script_.job().world;
        for (int axis = 0; axis < 3; ++axis) {
            world.domain.lower_faces[axis] = world.domain.upper_faces[axis] =
                state_.box.periodic[axis] ? lammps::Face::periodic : lammps::Face::fixed;
        }
        const Box& box = state_.box;
        world.domain = {true,   3,           world.domain.lower_faces, world.domain.upper_faces,
                        {},     box.lengths, box.is_tilted(),          box.xy,
                        box.xz, box.yz};
        world.atoms.positions = state_.positions;
        const auto uses_gpu = [&] { return simulation_.would_use_gpu(world.atoms.size(), expected_calls); };
        translation_.update(script_.job(), {expected_calls, false, uses_gpu});
        if (translation_.has_sites()) {
            throw Error("this pair style needs bonds; run it in a Dynamics");
        }
        evaluator_.emplace(simulation_.evaluator(translation_.system(), state_, expected_calls));
    }

    api::OpenScript script_;
    lammps::Translation translation_{SplittingWish::automatic};
    Simulation simulation_;
    std::optional<Evaluator> evaluator_;
    State state_;
};

ForceCalculator::ForceCalculator(const Interactions& interactions, const Options& options)
    : implementation_(std::make_unique<Implementation>(interactions, options)) {}

ForceCalculator::ForceCalculator(ForceCalculator&&) noexcept = default;
ForceCalculator& ForceCalculator::operator=(ForceCalculator&&) noexcept = default;
ForceCalculator::~ForceCalculator() = default;

ForceResult ForceCalculator::compute(Vectors positions, const Cell& cell, bool wants_atom_energies) {
    return implementation_->compute(positions, cell, wants_atom_energies);
}

}  // namespace brisk

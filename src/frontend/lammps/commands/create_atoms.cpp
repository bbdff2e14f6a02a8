#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/molecule_placer.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/variables.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/proximity_grid.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

struct Request {
    std::string_view style;
    int type = 0;
    std::optional<Region> region;
    Vec3d position;          ///< For the style single.
    std::int64_t count = 0;  ///< For the style random.
    std::int32_t seed = 0;

    std::vector<int> basis_types;
    Vec3d scale;
    bool remaps = false;
    double overlap = 0;
    std::int64_t most_tries = 1000;

    std::optional<Quantity> test;  ///< Keeps a site if it is not zero, once `coordinates` have been set.
    std::array<std::shared_ptr<double>, 3> coordinates;

    std::optional<double> kept_share;
    std::optional<std::int64_t> kept_count;
    const MoleculeTemplate* molecule = nullptr;
    std::int32_t molecule_seed = 0;
    std::optional<MoleculePlacer::Turn> turn;
};

void take_keyword(Job& job, Words& words, Request& request) {
    const World& world = job.world;
    const std::string_view keyword = words.choice(
        "keyword", {"basis", "ratio", "subset", "remap", "var", "set", "overlap", "maxtry", "units", "mol", "rotate"});
    const bool on_lattice = request.style == "box" || request.style == "region";
    if (((keyword == "ratio" || keyword == "subset") && !on_lattice) ||
        ((keyword == "overlap" || keyword == "maxtry") && request.style != "random")) {
        words.fail(fmt::format("the style {} does not take this keyword", request.style));
    }
    if (keyword == "basis") {
        const std::int64_t site = words.integer("the basis atom", 1, std::ssize(request.basis_types));
        request.basis_types[site - 1] = take_type(words, world);
    } else if (keyword == "ratio") {
        request.kept_share = take_fraction(words);
        request.seed = take_seed(words, Marsaglia::largest_seed);
    } else if (keyword == "subset") {
        request.kept_count = words.integer("the number of atoms", 1);
        request.seed = take_seed(words, Marsaglia::largest_seed);
    } else if (keyword == "mol") {
        request.molecule = &world.molecules.take(words);
        request.molecule_seed = take_seed(words, Marsaglia::largest_seed);
    } else if (keyword == "rotate") {
        const double angle = words.real("the angle") * std::numbers::pi / 180;
        request.turn = {take_direction(words), angle};
    } else if (keyword == "remap") {
        request.remaps = words.yes_no(keyword);
    } else if (keyword == "var") {
        request.test = compile_formula({job}, "v_" + std::string(words.word("the variable")));
    } else if (keyword == "set") {
        std::shared_ptr<double>& coordinate = request.coordinates[take_axis(words)];
        coordinate = job.variables.take(words).number;
        if (!coordinate) {
            words.fail("this variable must have the style internal");
        }
    } else if (keyword == "overlap") {
        request.overlap = words.positive("the distance");
    } else if (keyword == "maxtry") {
        request.most_tries = words.integer("the number of tries", 1);
    } else {
        request.scale = take_length_scale(words, world);
    }
}

Request take_request(Job& job, Words& words) {
    const World& world = job.world;
    Request request{.scale = world.lattice.spacing};
    request.type = words.accept("0") ? -1 : take_type(words, world);
    request.basis_types.assign(world.lattice.basis.size(), request.type);
    request.style = words.choice("style", {"box", "region", "single", "random"});
    if (request.style == "single") {
        request.position = take_vector(words, "a coordinate");
    } else if (request.style == "random") {
        request.count = words.integer("the number of atoms", 0);
        request.seed = take_seed(words);
    }
    if (request.style == "region" || (request.style == "random" && !words.accept("NULL"))) {
        request.region = take_region(job, words);
    }
    while (!words.done()) {
        take_keyword(job, words, request);
    }
    if (request.type < 0 && request.molecule == nullptr) {
        words.fail_at(1, "the type 0 needs the keyword mol");
    }
    return request;
}

/// Collects new atoms apart from the old ones, which a site's test may read.
class Creator {
public:
    /// With `placer`, each position is that of a molecule, and `molecule_atoms` has its atoms.
    Creator(Job& job, const Request& request, MoleculePlacer* placer)
        : world_(job.world),
          domain_(world_.domain),
          box_(domain_.box()),
          request_(request),
          placer_(placer),
          now_(snapshot_now(job, request.test ? request.test->needs : need::nothing)),
          bounds_(request.region ? domain_.bounds().overlap(request.region->bounds) : domain_.bounds()) {}

    std::vector<Vec3d> positions;
    std::vector<std::int32_t> types;
    std::vector<Vec3d> molecule_atoms;

    void place_single() {
        Vec3d position = scaled(request_.scale, request_.position);
        if (domain_.dimension == 2 && position.z != 0) {
            throw Error("in 2D, z must be 0");
        }
        if (Vec3i image; request_.remaps) {
            domain_.wrap(position, image);
        }
        if (is_in_box(position, 0)) {
            add(position, request_.type);
        }
    }

    void place_at_random() {
        if (bounds_.is_empty()) {
            throw Error("the region lies outside the box");
        }
        Atoms::check_room(static_cast<double>(world_.atoms.size()) + static_cast<double>(request_.count));
        std::optional<ProximityGrid> taken;
        if (request_.overlap > 0) {
            taken.emplace(box_, request_.overlap * request_.scale.x);
            std::ranges::for_each(world_.atoms.positions, [&](const Vec3d& position) { taken->add(position); });
        }
        ParkMiller random(request_.seed, 30);
        for (std::int64_t atom = 0; atom < request_.count; ++atom) {
            for (std::int64_t attempt = 0; attempt < request_.most_tries; ++attempt) {
                const Vec3d draw{random.uniform(), random.uniform(), random.uniform()};
                Vec3d position = bounds_.lo + scaled(draw, bounds_.hi - bounds_.lo);
                position.z = domain_.dimension == 2 ? 0 : position.z;
                if (is_wanted(position) && is_in_box(position, 0) && try_to_add(position, taken)) {
                    break;
                }
            }
        }
    }

    void place_on_lattice() {
        const Lattice& lattice = world_.lattice;
        if (lattice.basis.empty()) {
            throw Error("there is no lattice yet; put a lattice command before this");
        }
        if (bounds_.is_empty()) {
            return;
        }
        const Bounds cells = cells_to_visit();
        for (double k = cells.lo.z; k <= cells.hi.z; ++k) {
            for (double j = cells.lo.y; j <= cells.hi.y; ++j) {
                for (double i = cells.lo.x; i <= cells.hi.x; ++i) {
                    fill_cell({i, j, k});
                }
            }
            Atoms::check_room(static_cast<double>(world_.atoms.size() + positions.size()));
        }
        if (request_.kept_count || request_.kept_share) {
            thin_out();
        }
    }

private:
    bool try_to_add(const Vec3d& position, std::optional<ProximityGrid>& taken) {
        const std::span<const Vec3d> atoms = placer_ != nullptr ? placer_->copy_at(position) : std::span{&position, 1};
        if (taken && std::ranges::any_of(atoms, [&](const Vec3d& atom) { return !taken->near(atom).empty(); })) {
            return false;
        }
        add(position, request_.type);
        for (const Vec3d& atom : atoms) {
            if (taken) {
                taken->add(atom);
            }
            if (placer_ != nullptr) {
                molecule_atoms.push_back(atom);
            }
        }
        return true;
    }

    Bounds cells_to_visit() {
        const Lattice& lattice = world_.lattice;
        Bounds cells = Bounds::nothing();
        for (int corner = 0; corner < 8; ++corner) {
            cells.include(lattice.from_box(bounds_.corner(corner)));
        }
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] = axis < domain_.dimension ? std::floor(cells.lo[axis]) - 1 : 0;
            cells.hi[axis] = axis < domain_.dimension ? std::floor(cells.hi[axis]) + 1 : 0;
        }
        const auto sites_per_cell = static_cast<double>(lattice.basis.size());
        const Vec3d span = cells.hi - cells.lo + Vec3d{1, 1, 1};
        constexpr double most_sites = 1e11, furthest_cell = 1e15;
        if (!(span.x * span.y * span.z * sites_per_cell < most_sites) ||
            !(squared_length(cells.lo) < furthest_cell * furthest_cell)) {
            throw Error(fmt::format(
                "there are over {:g} lattice sites to try; check the lattice's scale and the box's units", most_sites));
        }
        if (!request_.region && !request_.test) {
            const double cell_volume = std::abs(lattice.cell_volume()) * std::pow(lattice.scale, domain_.dimension);
            const double expected = sites_per_cell * domain_.volume() / cell_volume;
            Atoms::check_room(static_cast<double>(world_.atoms.size()) + expected);
            positions.reserve(static_cast<std::size_t>(expected * 1.01));
        }
        return cells;
    }

    void fill_cell(const Vec3d& cell) {
        // Of the two images of a site on a periodic face, only the lower may count, whichever way they round.
        constexpr double periodic_shift = 1e-6;
        const Lattice& lattice = world_.lattice;
        for (std::size_t site = 0; site < lattice.basis.size(); ++site) {
            const Vec3d position = lattice.to_box(cell + lattice.basis[site]);
            if (is_in_box(position, periodic_shift) && is_wanted(position)) {
                add(position, request_.basis_types[site]);
            }
        }
    }

    bool is_in_box(const Vec3d& position, double shift) const {
        const Vec3d s = box_.to_fractional(position);
        const auto is_within = [shift](double fraction, bool periodic) {
            return periodic ? fraction >= -shift && fraction < 1 - 2 * shift : fraction >= 0 && fraction < 1;
        };
        return is_within(s.x, box_.periodic[0]) && is_within(s.y, box_.periodic[1]) &&
               is_within(s.z, domain_.is_periodic(2));
    }

    bool is_wanted(const Vec3d& position) const {
        if (request_.region && !request_.region->contains(position)) {
            return false;
        }
        if (!request_.test) {
            return true;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (request_.coordinates[axis]) {
                *request_.coordinates[axis] = position[axis];
            }
        }
        return request_.test->scalar(now_) != 0;
    }

    void add(const Vec3d& position, int type) {
        positions.push_back(position);
        types.push_back(type);
    }

    void thin_out() {
        const std::size_t sites = positions.size();
        const std::size_t wanted = request_.kept_count
                                       ? *request_.kept_count
                                       : static_cast<std::size_t>(*request_.kept_share * static_cast<double>(sites));
        if (wanted > sites) {
            throw Error(fmt::format("the subset of {} atoms is larger than the {} lattice sites", wanted, sites));
        }
        const std::vector<bool> kept = Marsaglia(request_.seed).subset(wanted, sites);
        std::size_t next = 0;
        for (std::size_t site = 0; site < sites; ++site) {
            if (kept[site]) {
                positions[next] = positions[site];
                types[next++] = types[site];
            }
        }
        positions.resize(wanted);
        types.resize(wanted);
    }

    const World& world_;
    const Domain& domain_;
    Box box_;
    const Request& request_;
    MoleculePlacer* placer_;
    Snapshot now_;
    Bounds bounds_;
};

template <class Value>
void append(std::vector<Value>& values, std::vector<Value>&& more) {
    if (values.empty()) {
        values = std::move(more);
    } else {
        values.insert(values.end(), more.begin(), more.end());
    }
}

void create_atoms(Job& job, Words& words) {
    job.world.require_box();
    const Request request = take_request(job, words);
    std::optional<MoleculePlacer> placer;
    if (request.molecule != nullptr) {
        placer.emplace(job.world, *request.molecule, request.type + 1, request.molecule_seed, request.turn);
    }
    Creator creator(job, request, placer ? &*placer : nullptr);
    if (request.style == "single") {
        creator.place_single();
    } else if (request.style == "random") {
        creator.place_at_random();
    } else {
        creator.place_on_lattice();
    }

    const std::int64_t created = std::ssize(creator.positions);
    if (created < request.count) {
        job.console.warn(fmt::format("Only inserted {} particles out of {}", created, request.count));
    }
    Atoms& atoms = job.world.atoms;
    const std::size_t before = atoms.size();
    if (placer) {
        for (std::size_t site = 0; site < creator.positions.size() && request.style != "random"; ++site) {
            std::ranges::copy(placer->copy_at(creator.positions[site]), std::back_inserter(creator.molecule_atoms));
        }
        placer->add(creator.molecule_atoms);
    } else {
        append(atoms.positions, std::move(creator.positions));
        append(atoms.types, std::move(creator.types));
        atoms.complete_new_atoms();
    }
    job.console.write(fmt::format("Created {} atoms\n", atoms.size() - before));
}

}  // namespace

CommandTable create_atoms_commands() { return {{"create_atoms", create_atoms}}; }

}  // namespace brisk::lammps

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/state/world.h"
#include "io/number_format.h"
#include "io/output_file.h"

namespace brisk::lammps {
namespace {

/// Writes numbers so that they read back exactly.
class DataWriter {
public:
    DataWriter(const World& world, const std::string& path)
        : world_(world), atoms_(world.atoms), file_(path, OutputFile::Mode::replace) {}

    void header() {
        text_ +=
            fmt::format("LAMMPS data file via Brisk write_data, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n",
                        world_.clock.step, world_.units.name, atoms_.size(), world_.type_count());
        for (const BondedTerms& terms : world_.topology.kinds) {
            if (terms.type_count > 0) {
                text_ += fmt::format("{1} {0}s\n{2} {0} types\n", terms.name, terms.size(), terms.type_count);
            }
        }
        const Domain& domain = world_.domain;
        for (int axis = 0; axis < 3; ++axis) {
            text_ += fmt::format("\n{1} {2} {0}lo {0}hi", "xyz"[axis], domain.lo[axis], domain.hi[axis]);
        }
        text_ += domain.triclinic ? fmt::format("\n{} {} {} xy xz yz\n", domain.xy, domain.xz, domain.yz) : "\n";
    }

    void masses() {
        if (std::ranges::count(world_.masses, 0.0) == 0) {
            section("Masses", world_.masses.size(), [&](std::size_t type) {
                put_whole(type + 1);
                put(world_.masses[type]);
            });
        }
    }

    void coefficients(const PairSettings& pair, bool all_pairs) {
        if (const std::string lines = pair.data_lines(world_, all_pairs); !lines.empty()) {
            text_ += fmt::format("\nPair{} Coeffs # {}\n\n{}", all_pairs ? "IJ" : "", pair.style_name(), lines);
        }
        for (const BondedTerms& terms : world_.topology.kinds) {
            section(fmt::format("{} Coeffs # {}", terms.title, terms.style), terms.rest_values.size(),
                    [&](std::size_t type) {
                        put_whole(type + 1);
                        if (terms.has_rest_values()) {
                            put(terms.rest_values[type]);
                        }
                    });
        }
    }

    void atoms() {
        section(fmt::format("Atoms # {}", atoms_.style.name), atoms_.size(), [&](std::size_t atom) {
            put_whole(atoms_.ids[atom]);
            if (atoms_.style.is_molecular()) {
                put_whole(atoms_.molecules[atom]);
            }
            put_whole(atoms_.types[atom] + 1);
            if (atoms_.style.has_charges) {
                put(atoms_.charges[atom]);
            }
            put(atoms_.positions[atom]);
            for (int axis = 0; axis < 3; ++axis) {
                put_whole(atoms_.images[atom][axis]);
            }
        });
        section("Velocities", atoms_.size(), [&](std::size_t atom) {
            put_whole(atoms_.ids[atom]);
            put(atoms_.velocities[atom]);
        });
    }

    void topology() {
        for (const BondedTerms& terms : world_.topology.kinds) {
            section(std::string(terms.title) + 's', terms.size(), [&](std::size_t term) {
                put_whole(term + 1);
                put_whole(terms.types[term] + 1);
                for (const std::int64_t id : terms.atoms_of(term)) {
                    put_whole(id);
                }
            });
        }
    }

    void finish() {
        file_.write(text_);
        file_.close();
    }

private:
    template <class PutLine>
    void section(const std::string& heading, std::size_t line_count, const PutLine& put_line) {
        constexpr std::size_t bytes_per_write = std::size_t{1} << 18;
        text_ += line_count > 0 ? '\n' + heading + "\n\n" : "";
        for (std::size_t line = 0; line < line_count; ++line) {
            put_line(line);
            text_.back() = '\n';
            if (text_.size() > bytes_per_write) {
                file_.write(text_);
                text_.clear();
            }
        }
    }

    void put_whole(std::int64_t value) {
        append_integer(text_, value);
        text_ += ' ';
    }

    void put(double value) {
        append_exact(text_, value);
        text_ += ' ';
    }

    void put(const Vec3d& vector) {
        put(vector.x);
        put(vector.y);
        put(vector.z);
    }

    const World& world_;
    const Atoms& atoms_;
    OutputFile file_;
    std::string text_;
};

void write_data(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    std::string path(words.word("the file's name"));
    if (const std::size_t star = path.find('*'); star != std::string::npos) {
        path.replace(star, 1, std::to_string(world.clock.step));
    }
    bool with_coefficients = true;
    std::optional<bool> all_pairs;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"nocoeff", "nofix", "nolabelmap", "noinit", "pair", "types"});
        if (keyword == "pair") {
            all_pairs = words.choice("kind of pairs", {"ii", "ij"}) == "ij";
        } else if (keyword == "types") {
            words.choice("kind of types", {"numeric"});
        }
        with_coefficients = with_coefficients && keyword != "nocoeff";
    }

    world.settle_atoms();
    DataWriter writer(world, path);
    writer.header();
    writer.masses();
    if (with_coefficients) {
        writer.coefficients(job.pair, all_pairs ? *all_pairs : job.pair.has_cross_terms(world));
    }
    writer.atoms();
    writer.topology();
    writer.finish();
}

}  // namespace

CommandTable write_data_commands() { return {{"write_data", write_data}}; }

}  // namespace brisk::lammps

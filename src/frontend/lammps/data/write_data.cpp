#include <fmt/core.h>
#include <omp.h>

#include <algorithm>

#include "frontend/lammps/bonded/coefficients.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/run/lost_atoms.h"
#include "frontend/lammps/state/world.h"
#include "io/number_format.h"
#include "io/write_lines.h"

namespace brisk::lammps {
namespace {

/// Appends numbers so that they read back exactly.
struct Line {
    std::string& text;

    void put_whole(std::int64_t value) const {
        append_integer(text, value);
        text += ' ';
    }

    void put(double value) const {
        append_exact(text, value);
        text += ' ';
    }

    void put(const Vec3d& vector) const {
        put(vector.x);
        put(vector.y);
        put(vector.z);
    }
};

class DataWriter {
public:
    DataWriter(const World& world, const std::string& path, bool types_as_labels)
        : world_(world),
          atoms_(world.atoms),
          types_as_labels_(types_as_labels),
          file_(path, OutputFile::Mode::replace) {}

    void header(bool with_fixes) {
        file_.write(
            fmt::format("LAMMPS data file via Brisk write_data, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n",
                        world_.clock.step, world_.units.name, atoms_.size(), world_.type_count()));
        for (const BondedTerms& terms : world_.topology.kinds) {
            if (terms.type_count > 0) {
                file_.write(fmt::format("{1} {0}s\n{2} {0} types\n", terms.name, terms.size(), terms.type_count));
            }
        }
        if (const std::size_t count = world_.topology.cross_terms.size(); with_fixes && count > 0) {
            file_.write(fmt::format("{} crossterms\n", count));
        }
        const Domain& domain = world_.domain;
        for (int axis = 0; axis < 3; ++axis) {
            file_.write(fmt::format("\n{1} {2} {0}lo {0}hi", "xyz"[axis], domain.lo[axis], domain.hi[axis]));
        }
        file_.write(domain.triclinic ? fmt::format("\n{} {} {} xy xz yz\n", domain.xy, domain.xz, domain.yz) : "\n");
    }

    void labels() {
        const auto write = [&](std::string_view title, const TypeLabels& names, int count) {
            section(fmt::format("{} Type Labels", title), names.is_complete(count) ? count : 0,
                    [&](Line line, std::size_t type) {
                        line.text += fmt::format("{} {} ", type + 1, names.of(static_cast<int>(type)));
                    });
        };
        write("Atom", world_.labels, world_.type_count());
        for (const BondedTerms& terms : world_.topology.kinds) {
            write(terms.title, terms.labels, terms.type_count);
        }
    }

    void masses() {
        if (std::ranges::count(world_.masses, 0.0) == 0) {
            section("Masses", world_.masses.size(), [&](Line line, std::size_t type) {
                line.put_whole(type + 1);
                line.put(world_.masses[type]);
            });
        }
    }

    void coefficients(const PairSettings& pair, bool all_pairs) {
        if (const std::string lines = pair.data_lines(world_, all_pairs); !lines.empty()) {
            file_.write(fmt::format("\nPair{} Coeffs # {}\n\n{}", all_pairs ? "IJ" : "", pair.style_name(), lines));
        }
        for (const BondedTerms& terms : world_.topology.kinds) {
            file_.write(coefficient_sections(terms));
        }
    }

    void atoms() {
        section(fmt::format("Atoms # {}", atoms_.style.name), atoms_.size(), [&](Line line, std::size_t atom) {
            line.put_whole(atoms_.ids[atom]);
            if (atoms_.style.is_molecular()) {
                line.put_whole(atoms_.molecules[atom]);
            }
            put_type(line, world_.labels, world_.type_count(), atoms_.types[atom]);
            if (atoms_.style.has_charges) {
                line.put(atoms_.charges[atom]);
            }
            line.put(atoms_.positions[atom]);
            for (int axis = 0; axis < 3; ++axis) {
                line.put_whole(atoms_.images[atom][axis]);
            }
        });
        section("Velocities", atoms_.size(), [&](Line line, std::size_t atom) {
            line.put_whole(atoms_.ids[atom]);
            line.put(atoms_.velocities[atom]);
        });
    }

    void topology(bool with_fixes) {
        for (const BondedTerms& terms : world_.topology.kinds) {
            list(std::string(terms.title) + 's', terms);
        }
        if (with_fixes) {
            list("CMAP", world_.topology.cross_terms);
        }
    }

    void finish() { file_.close(); }

private:
    void put_type(Line line, const TypeLabels& names, int count, int type) const {
        if (types_as_labels_ && names.is_complete(count)) {
            line.text.append(names.of(type)) += ' ';
        } else {
            line.put_whole(type + 1);
        }
    }

    void list(const std::string& heading, const BondedTerms& terms) {
        section(heading, terms.size(), [&](Line line, std::size_t term) {
            line.put_whole(term + 1);
            put_type(line, terms.labels, terms.type_count, terms.types[term]);
            for (const std::int64_t id : terms.atoms_of(term)) {
                line.put_whole(id);
            }
        });
    }

    template <class FillLine>
    void section(const std::string& heading, std::size_t line_count, const FillLine& fill_line) {
        if (line_count > 0) {
            file_.write('\n' + heading + "\n\n");
        }
        write_lines(file_, line_count, omp_get_max_threads(), [&](std::string& text, std::size_t index) {
            fill_line(Line{text}, index);
            text.back() = '\n';
        });
    }

    const World& world_;
    const Atoms& atoms_;
    bool types_as_labels_;
    OutputFile file_;
};

void write_data(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const std::string path = with_step(std::string(words.word("the file's name")), world.clock.step);
    bool with_coefficients = true, with_fixes = true, with_labels = true, types_as_labels = false;
    std::optional<bool> all_pairs;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"nocoeff", "nofix", "nolabelmap", "noinit", "pair", "types"});
        if (keyword == "pair") {
            all_pairs = words.choice("kind of pairs", {"ii", "ij"}) == "ij";
        } else if (keyword == "types") {
            types_as_labels = words.choice("kind of types", {"numeric", "labels"}) == "labels";
        }
        with_coefficients = with_coefficients && keyword != "nocoeff";
        with_fixes = with_fixes && keyword != "nofix";
        with_labels = with_labels && keyword != "nolabelmap";
    }

    world.settle_atoms();
    // A run may end with atoms just beyond a fixed face, where read_data would refuse them.
    if (job.thermo.on_lost_atoms != Thermo::OnLostAtoms::error) {
        remove_lost_atoms(world, 0);
    }
    DataWriter writer(world, path, types_as_labels && with_labels);
    writer.header(with_fixes);
    if (with_labels) {
        writer.labels();
    }
    writer.masses();
    if (with_coefficients) {
        writer.coefficients(job.pair, all_pairs ? *all_pairs : job.pair.has_cross_terms(world));
    }
    writer.atoms();
    writer.topology(with_fixes);
    writer.finish();
}

}  // namespace

CommandTable write_data_commands() { return {{"write_data", write_data}}; }

}  // namespace brisk::lammps

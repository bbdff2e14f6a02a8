#include "frontend/gromacs/output/configuration_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "frontend/gromacs/output/backup.h"
#include "frontend/gromacs/units.h"
#include "io/write_lines.h"

namespace brisk::gromacs {
namespace {

constexpr double angstroms_per_nm = 10;
constexpr int seven_digits = 10'000'000, five_digits = 100'000, four_digits = 10'000;

struct AtomLabel {
    std::string_view name, residue;
    std::int64_t residue_number;
};

/// Molecules of one residue, such as water, are numbered on from the highest number of the others.
class AtomLabels {
public:
    explicit AtomLabels(const Topology& topology) {
        const bool is_one_molecule = topology.blocks.size() == 1 && topology.blocks[0].count == 1;
        const auto is_renumbered = [&](const MoleculeType& type) {
            return type.residues.size() == 1 && !is_one_molecule;
        };
        std::int64_t highest = 0;
        for (const MoleculeType& type : topology.molecule_types) {
            for (const Residue& residue : type.residues) {
                highest = std::max<std::int64_t>(highest, is_renumbered(type) ? 0 : residue.number);
            }
        }
        std::size_t first_atom = 0;
        for (const MoleculeBlock& block : topology.blocks) {
            const MoleculeType& type = topology.molecule_types[block.type];
            blocks_.push_back({&type, first_atom, is_renumbered(type) ? highest + 1 : 0});
            first_atom += block.count * type.atoms.size();
            highest += is_renumbered(type) ? static_cast<std::int64_t>(block.count) : 0;
        }
    }

    AtomLabel operator[](std::size_t index) const {
        const Block& block = *std::prev(std::ranges::upper_bound(blocks_, index, {}, &Block::first_atom));
        const std::size_t size = block.type->atoms.size();
        const Atom& atom = block.type->atoms[(index - block.first_atom) % size];
        const Residue& residue = block.type->residues[atom.residue];
        const auto copy = static_cast<std::int64_t>((index - block.first_atom) / size);
        return {atom.name, residue.name, block.first_number > 0 ? block.first_number + copy : residue.number};
    }

private:
    struct Block {
        const MoleculeType* type;
        std::size_t first_atom;
        std::int64_t first_number;  ///< Zero if the residues keep their own.
    };

    std::vector<Block> blocks_;
};

void append_fixed(std::string& text, const Vec3d& vector, std::size_t width, int decimals) {
    for (int axis = 0; axis < 3; ++axis) {
        std::array<char, 330> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): holds any double
        const char* end =
            std::to_chars(digits.begin(), digits.end(), vector[axis], std::chars_format::fixed, decimals).ptr;
        const std::size_t size = end - digits.data();
        text.append(width - std::min(size, width), ' ').append(digits.data(), size);
    }
}

std::string box_line(const Box& box, std::size_t width, int decimals) {
    std::string text;
    std::vector<double> numbers{box.lengths.x, box.lengths.y, box.lengths.z, 0, 0, box.xy, 0, box.xz, box.yz};
    numbers.resize(box.is_tilted() ? 9 : 3);
    for (const double number : numbers) {
        text += fmt::format(" {:{}.{}f}", number, width - 1, decimals);
    }
    return text + '\n';
}

struct Writer {
    OutputFile& file;
    const std::string& title;
    const State& state;
    AtomLabels labels;
    int threads;

    void gro() const {
        file.write(fmt::format("{}\n{:5}\n", title, state.positions.size()));
        write_lines(file, state.positions.size(), threads, [&](std::string& text, std::size_t atom) {
            const AtomLabel label = labels[atom];
            fmt::format_to(std::back_inserter(text), "{:5}{:<5}{:>5}{:5}", label.residue_number % five_digits,
                           label.residue.substr(0, 5), label.name.substr(0, 5), (atom + 1) % five_digits);
            append_fixed(text, state.positions[atom], 8, 3);
            if (!state.velocities.empty()) {
                append_fixed(text, state.velocities[atom], 8, 4);
            }
            text += '\n';
        });
        file.write(box_line(state.box, 10, 5));
    }

    void g96() const {
        const auto write_block = [&](std::string_view name, const std::vector<Vec3d>& vectors) {
            file.write(fmt::format("{}\n", name));
            write_lines(file, vectors.size(), threads, [&](std::string& text, std::size_t atom) {
                const AtomLabel label = labels[atom];
                fmt::format_to(std::back_inserter(text), "{:5} {:<5} {:<5}{:7}", label.residue_number % five_digits,
                               label.residue.substr(0, 5), label.name.substr(0, 5), (atom + 1) % seven_digits);
                append_fixed(text, vectors[atom], 15, 9);
                text += '\n';
            });
            file.write("END\n");
        };
        file.write(fmt::format("TITLE\n{}\nEND\n", title));
        write_block("POSITION", state.positions);
        if (!state.velocities.empty()) {
            write_block("VELOCITY", state.velocities);
        }
        file.write(fmt::format("BOX\n{}END\n", box_line(state.box, 15, 9)));
    }

    void pdb() const {
        const std::array edges{state.box.span({1, 0, 0}), state.box.span({0, 1, 0}), state.box.span({0, 0, 1})};
        const auto length = [&](int edge) { return std::sqrt(squared_length(edges[edge])); };
        const auto angle = [&](int a, int b) {
            return std::acos(dot(edges[a], edges[b]) / (length(a) * length(b))) / degree;
        };
        file.write(fmt::format(
            "TITLE     {}\nCRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1\nMODEL        1\n", title,
            angstroms_per_nm * length(0), angstroms_per_nm * length(1), angstroms_per_nm * length(2), angle(1, 2),
            angle(0, 2), angle(0, 1)));
        write_lines(file, state.positions.size(), threads, [&](std::string& text, std::size_t atom) {
            const AtomLabel label = labels[atom];
            // Short names start in the second column of their field, and short residues end in the third of theirs.
            const std::string name = fmt::format("{}{}", label.name.size() < 4 ? " " : "", label.name.substr(0, 4));
            fmt::format_to(std::back_inserter(text), "ATOM  {:5} {:<4} {:<4} {:4}    ", (atom + 1) % five_digits, name,
                           fmt::format("{:>3}", label.residue.substr(0, 4)), label.residue_number % four_digits);
            append_fixed(text, angstroms_per_nm * state.positions[atom], 8, 3);
            text += "  1.00  0.00\n";
        });
        file.write("TER\nENDMDL\n");
    }
};

}  // namespace

void write_configuration(const std::string& path, const Topology& topology, const State& state, int threads) {
    OutputFile file(back_up(path), OutputFile::Mode::replace);
    const Writer writer{file, topology.title, state, AtomLabels(topology), threads};
    if (path.ends_with(".pdb")) {
        writer.pdb();
    } else if (path.ends_with(".g96")) {
        writer.g96();
    } else {
        writer.gro();
    }
    file.close();
}

}  // namespace brisk::gromacs

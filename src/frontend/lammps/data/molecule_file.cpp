// The molecule command and its files.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/data/data_header.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/world.h"
#include "io/line_reader.h"

namespace brisk::lammps {
namespace {

/// What the command adds to a file's numbers.
struct Adjustments {
    std::array<int, 5> type_offsets{};  ///< For atoms, and then each kind of term.
    double scale = 1;
};

Adjustments take_adjustments(Words& words) {
    constexpr std::array<std::string_view, 5> keywords{"toff", "boff", "aoff", "doff", "ioff"};
    const auto take_offset = [&] { return static_cast<int>(words.integer("the offset", 0, World::most_types)); };
    Adjustments adjustments;
    while (true) {
        if (words.accept("offset")) {
            std::ranges::generate(adjustments.type_offsets, take_offset);
        } else if (words.accept("scale")) {
            adjustments.scale = words.positive("the scale");
        } else if (const auto* const found = std::ranges::find(keywords, words.peek()); found != keywords.end()) {
            words.word("the keyword");
            adjustments.type_offsets[found - keywords.begin()] = take_offset();
        } else {
            return adjustments;
        }
    }
}

class MoleculeReader {
public:
    MoleculeReader(const World& world, const std::string& path, const Adjustments& adjustments)
        : world_(world), adjustments_(adjustments), reader_(path), words_(reader_.words()) {}

    MoleculeTemplate read() && {
        if (reader_.next_line() && reader_.line().starts_with('{')) {
            throw Error("molecule files in JSON are not supported");
        }
        bool more = reader_.next_words();
        for (; more && !is_heading(words_); more = reader_.next_words()) {
            take_header_line();
        }
        std::set<std::string> seen;
        for (; more; more = reader_.next_words()) {
            const std::string heading = words_.rest();
            if (!seen.insert(heading).second) {
                words_.fail_line("the file has this section twice");
            }
            words_.set_subject(heading);
            read_section(heading);
        }
        require(atom_count_ > 0 && seen.contains("Coords") && seen.contains("Types"), "atoms with Coords and Types");
        for (std::size_t kind = 0; kind < term_counts_.size(); ++kind) {
            const std::string title = std::string(world_.topology.kinds[kind].title) + 's';
            require(term_counts_[kind] == 0 || seen.contains(title), "the section " + title);
        }
        return std::move(molecule_);
    }

private:
    void require(bool holds, std::string_view what) const {
        if (!holds) {
            throw InputError(
                fmt::format("{}:{}: the file ends without {}", reader_.name(), reader_.line_number(), what));
        }
    }

    void take_header_line() {
        const std::string_view keyword = words_[words_.size() - 1];
        const auto& kinds = world_.topology.kinds;
        const auto* const kind = std::ranges::find(kinds, keyword.substr(0, keyword.size() - 1), &BondedTerms::name);
        if (keyword == "atoms") {
            atom_count_ = words_.integer("the count", 1, Atoms::most);
        } else if (keyword == "fragments") {
            fragment_count_ = words_.integer("the count", 0);
        } else if (kind != kinds.end()) {
            term_counts_[kind - kinds.begin()] = words_.integer("the count", 0);
        } else if (keyword != "mass" && keyword != "com" && keyword != "inertia") {
            words_.fail_at(words_.size() - 1, "unknown or unsupported header keyword");
        }
    }

    template <class TakeLine>
    void for_each_line(std::int64_t count, const TakeLine& take_line) {
        for (std::int64_t line = 0; line < count; ++line) {
            if (!reader_.next_words()) {
                words_.fail_line(fmt::format("the file ends after {} of this section's {} lines", line, count));
            }
            take_line();
            words_.finish();
        }
    }

    /// Lines may come in any order. Room grows with the lines that are really there.
    template <class Value, class TakeValue>
    void read_atom_values(std::vector<Value>& values, const TakeValue& take_value) {
        std::map<std::int32_t, Value> by_atom;
        for_each_line(atom_count_, [&] {
            const std::int32_t atom = take_atom();
            if (!by_atom.emplace(atom, take_value()).second) {
                words_.fail_at(0, "an earlier line of the section is for this atom too");
            }
        });
        for (const auto& entry : by_atom) {
            values.push_back(entry.second);
        }
    }

    std::int32_t take_atom() { return static_cast<std::int32_t>(words_.integer("the atom", 1, atom_count_) - 1); }

    std::int32_t take_labelled_type(const TypeLabels& labels, int offset) {
        const std::optional<int> labelled = labels.accept(words_);
        return labelled ? *labelled : take_type(words_, World::most_types, "the type") + offset;
    }

    void read_section(const std::string& heading) {
        const auto& kinds = world_.topology.kinds;
        const auto* const kind =
            std::ranges::find(kinds, std::string_view(heading).substr(0, heading.size() - 1), &BondedTerms::title);
        if (heading == "Coords") {
            read_atom_values(molecule_.positions,
                             [&] { return adjustments_.scale * take_vector(words_, "a coordinate"); });
        } else if (heading == "Types") {
            read_atom_values(molecule_.types,
                             [&] { return take_labelled_type(world_.labels, adjustments_.type_offsets[0]); });
        } else if (heading == "Charges") {
            read_atom_values(molecule_.charges, [&] { return words_.real("the charge"); });
        } else if (heading == "Molecules") {
            read_atom_values(molecule_.molecules, [&] { return words_.integer("the molecule", 1, Atoms::most); });
        } else if (kind != kinds.end()) {
            read_terms(kind - kinds.begin());
        } else if (heading == "Masses" || heading == "Fragments" || heading.starts_with("Special Bond") ||
                   heading.starts_with("Shake ")) {
            // Masses go by type in all atom styles here. Special pairs and constraints follow from the bonds.
            for_each_line(heading == "Fragments" ? fragment_count_ : atom_count_, [&] { words_.seek(words_.size()); });
        } else {
            words_.fail_line("unknown or unsupported section");
        }
    }

    void read_terms(std::size_t kind) {
        const BondedTerms& of_world = world_.topology.kinds[kind];
        MoleculeTemplate::Terms& terms = molecule_.terms[kind];
        for_each_line(term_counts_[kind], [&] {
            words_.integer("the line's number");
            terms.types.push_back(take_labelled_type(of_world.labels, adjustments_.type_offsets[kind + 1]));
            for (std::size_t slot = 0; slot < of_world.arity; ++slot) {
                const std::int32_t atom = take_atom();
                if (std::ranges::count(std::span(terms.atoms).last(slot), atom) > 0) {
                    words_.fail("the line names this atom twice");
                }
                terms.atoms.push_back(atom);
            }
        });
    }

    const World& world_;
    const Adjustments& adjustments_;
    LineReader reader_;
    Words& words_;
    std::int64_t atom_count_ = 0, fragment_count_ = 0;
    std::array<std::int64_t, 4> term_counts_{};
    MoleculeTemplate molecule_;
};

void molecule(Job& job, Words& words) {
    World& world = job.world;
    const std::string id = world.molecules.take_unused_id(words);
    std::optional<MoleculeTemplate> first;  // The only one that create_atoms uses.
    do {
        const std::string path(words.word("the file's name"));
        MoleculeTemplate read = MoleculeReader(world, path, take_adjustments(words)).read();
        job.console.write(fmt::format("Read molecule template {}:\n  {} atoms\n", id, read.types.size()));
        if (!first) {
            first = std::move(read);
        }
    } while (!words.done());
    world.molecules.set(id, std::move(*first));
}

}  // namespace

CommandTable molecule_commands() { return {{"molecule", molecule}}; }

}  // namespace brisk::lammps

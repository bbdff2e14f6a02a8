#include "frontend/gromacs/input/top_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "base/text.h"
#include "frontend/gromacs/input/molecule_preparation.h"
#include "frontend/gromacs/input/term_reader.h"
#include "frontend/gromacs/input/topology_rules.h"

namespace brisk::gromacs {
namespace {

constexpr std::int64_t most_atoms = std::numeric_limits<std::int32_t>::max();

/// The parts of a topology, in their order.
enum class Part { force_field, molecule_types, system, intermolecular };

class TopologyReader {
public:
    TopologyReader(const std::string& path, const Preparation& preparation, Problems& problems)
        : path_(path),
          preparation_(preparation),
          problems_(problems),
          source_(path, preparation.preprocessor, problems),
          atom_types_(problems),
          bonded_types_(atom_types_, problems),
          term_reader_(atom_types_, bonded_types_, problems) {}

    void read() {
        while (Words* line = source_.next()) {
            if (line->peek().starts_with('[')) {
                handler_ = nullptr;
                line->set_subject({});
                problems_.attempt([&] { start_directive(*line); });
            } else if (handler_) {
                line->set_subject(subject_);
                problems_.attempt([&] { handler_(*line); });
            }
        }
        for (const MoleculeBlock& block : blocks_) {
            report_held_problems(molecules_[block.type]);
        }
        report_held_problems(intermolecular_);
    }

    /// Only for a topology without errors.
    Topology finish() {
        Topology topology{
            .title = title_, .fudge_qq = atom_types_.fudge_qq(), .cmap_grids = bonded_types_.cmap_grids()};
        std::map<std::size_t, std::size_t> used;
        for (const MoleculeBlock& block : blocks_) {
            const auto [entry, is_new] = used.emplace(block.type, used.size());
            if (is_new) {
                topology.molecule_types.push_back(
                    prepare_molecule(std::move(molecules_[block.type]), preparation_.constraints, problems_));
            }
            topology.blocks.push_back({.type = entry->second, .count = block.count});
        }
        topology.intermolecular = std::move(intermolecular_.interactions);
        remove_idle_terms(topology.intermolecular);
        repartition_masses(topology.molecule_types, preparation_.mass_repartition_factor, problems_);
        keep_distinct_types(topology, [&](int a, int b) { return combined(a, b); });
        exclude_coincident_sites(topology);
        return topology;
    }

private:
    using Handler = std::function<void(Words&)>;

    void start_directive(Words& line) {
        std::string_view text = line.text();
        take_symbol(text, '[');
        const std::string_view written = trimmed(text.substr(0, text.find(']')));
        subject_ = fmt::format("[ {:.60} ]", written);
        std::string name = plain_key(written);
        if (name.starts_with("dummies")) {
            name.replace(0, std::string_view("dummies").size(), "virtualsites");
        }
        if (Handler of_force_field = force_field_handler(name)) {
            if (part_ != Part::force_field) {
                problems_.add(
                    Severity::error, line.location(),
                    subject_ +
                        " must come before the first [ moleculetype ]; include parameters right after the force field");
            } else if (name != "defaults" && !atom_types_.has_defaults()) {
                problems_.add(Severity::error, line.location(), subject_ + " must come after [ defaults ]");
            }
            handler_ = std::move(of_force_field);
        } else if (Handler of_molecule = molecule_handler(name)) {
            if (part_ != Part::molecule_types && (part_ != Part::intermolecular || !find_term_directive(name))) {
                line.fail_line(subject_ + " must be part of a [ moleculetype ], before [ system ]");
            }
            handler_ = std::move(of_molecule);
        } else {
            start_part(name, line);
        }
    }

    Handler force_field_handler(const std::string& name) {
        static const std::map<std::string_view, void (AtomTypes::*)(Words&)> of_atom_types{
            {"defaults", &AtomTypes::read_defaults},
            {"atomtypes", &AtomTypes::read_type},
            {"nonbondparams", &AtomTypes::read_nonbonded},
            {"pairtypes", &AtomTypes::read_pair_type}};
        if (const auto found = of_atom_types.find(name); found != of_atom_types.end()) {
            return std::bind_front(found->second, &atom_types_);
        }
        if (const TermDirective* directive = find_type_table(name)) {
            return [this, directive](Words& line) { bonded_types_.read_type(*directive, line); };
        }
        if (name == "cmaptypes") {
            return [this](Words& line) { bonded_types_.read_cmap_type(line); };
        }
        if (name == "implicitgenbornparams" || name == "implicitsurfaceparams") {
            return [](Words&) {};
        }
        return nullptr;
    }

    Handler molecule_handler(const std::string& name) {
        if (const TermDirective* directive = find_term_directive(name)) {
            return [this, directive](Words& line) { term_reader_.read_term(*directive, line, scope()); };
        }
        if (name == "atoms") {
            return [this](Words& line) { read_atom(line, molecules_.back()); };
        }
        if (name == "exclusions") {
            return [this](Words& line) { TermReader::read_exclusions(line, molecules_.back()); };
        }
        if (name == "virtualsitesn") {
            return [this](Words& line) { TermReader::read_weighted_site(line, molecules_.back()); };
        }
        if (name == "polarization" || name == "waterpolarization" || name == "tholepolarization") {
            return [this](Words& line) {
                scope().target.object(Severity::unsupported, line.location(), subject_ + " is not supported");
            };
        }
        return nullptr;
    }

    void start_part(const std::string& name, const Words& line) {
        if (name == "moleculetype") {
            if (part_ == Part::intermolecular) {
                line.fail_line("[ intermolecular_interactions ] must come last");
            }
            part_ = Part::molecule_types;
            molecules_.emplace_back().place = line.location();
            handler_ = [this](Words& next) { name_molecule(next); };
        } else if (name == "system") {
            part_ = std::max(part_, Part::system);
            handler_ = [this](Words& next) { title_ = trimmed(next.text()); };
        } else if (name == "molecules") {
            part_ = std::max(part_, Part::system);
            handler_ = [this](Words& next) { read_block(next); };
        } else if (name == "intermolecularinteractions") {
            part_ = Part::intermolecular;
        } else if (name == "distancerestraints" || name == "orientationrestraints") {
            // As in GROMACS, only an .mdp key turns these on, and that key is refused.
            handler_ = [this, key = name[0] == 'd' ? "disre" : "orire"](Words& next) {
                MoleculeDraft& target = part_ == Part::molecule_types ? molecules_.back() : intermolecular_;
                target.object(Severity::note, next.location(),
                              fmt::format("{} has no effect without the key {}", subject_, key));
            };
        } else {
            line.fail_line(fmt::format("unknown directive {}", subject_));
        }
    }

    void name_molecule(Words& line) {
        MoleculeDraft& molecule = molecules_.back();
        if (!molecule.name.empty()) {
            line.fail_line("the molecule already has a name", "is [ atoms ] missing?");
        }
        molecule.name = line.word("the name");
        molecule.place = line.location();
        if (const auto [earlier, is_new] = molecule_indices_.emplace(molecule.name, molecules_.size() - 1); !is_new) {
            line.fail(fmt::format("{} was already defined at {}", molecule.name, molecules_[earlier->second].place));
        }
        molecule.excluded_bonds = static_cast<int>(line.integer("nrexcl", 0, most_atoms));
    }

    void read_atom(Words& line, MoleculeDraft& molecule) const {
        // A bad line still counts, so that the numbers of later lines stay right.
        Atom& atom = molecule.atoms.emplace_back(Atom{.type = MoleculeDraft::unknown_type});
        molecule.exclusions.emplace_back();
        if (line.integer("the atom's number") != std::ssize(molecule.atoms)) {
            line.fail(fmt::format("atoms must be numbered in order, and this is atom {}", molecule.atoms.size()));
        }
        const int type = atom_types_.take_type(line);
        const std::string_view numbered = line.word("the residue's number");
        const auto number = parse_integer(numbered.substr(0, numbered.size() - (is_letter(numbered.back()) ? 1 : 0)));
        if (!number) {
            line.fail("the residue's number must be a whole number, with at most one letter after it");
        }
        const Residue residue{std::string(line.word("the residue's name")), static_cast<int>(*number)};
        atom.name = line.word("the atom's name");
        line.integer("the charge group");
        atom.charge = line.done() ? atom_types_[type].charge : line.real("the charge");
        atom.mass = line.done() ? atom_types_[type].mass : line.real("the mass");

        const char insertion = is_letter(numbered.back()) ? numbered.back() : ' ';
        const bool is_inserted = std::exchange(molecule.last_insertion_code, insertion) != insertion;
        if (molecule.residues.empty() || is_inserted || molecule.residues.back() != residue) {
            molecule.residues.push_back(residue);
        }
        atom.residue = static_cast<std::int32_t>(molecule.residues.size() - 1);
        atom.type = type;
        atom.is_site = atom_types_[type].particle == 'V';
        if (atom_types_[type].particle == 'S') {
            molecule.object(Severity::unsupported, line.location(), "shell particles are not supported");
        }
    }

    std::size_t take_molecule(Words& line) const {
        const std::string_view name = line.word("the molecule's name");
        if (const auto found = molecule_indices_.find(name); found != molecule_indices_.end()) {
            return found->second;
        }
        std::vector<std::size_t> alike;
        std::vector<std::string_view> names;
        for (const auto& [other, index] : molecule_indices_) {
            names.emplace_back(other);
            if (equal_but_for_case(other, name)) {
                alike.push_back(index);
            }
        }
        if (alike.size() != 1) {
            line.fail(fmt::format("there is no [ moleculetype ] named {:.60}", name), suggest_name(name, names));
        }
        return alike[0];
    }

    void read_block(Words& line) {
        const std::size_t type = take_molecule(line);
        const std::int64_t count = line.integer("the number of molecules", 0, most_atoms);
        const std::int64_t size = std::ssize(molecules_[type].atoms);
        if (starts_like_number(line.peek())) {
            line.finish();
        }
        if (count > 0 && size == 0) {
            line.fail_at(0, "this molecule has no atoms");
        }
        if (count * size > most_atoms - static_cast<std::int64_t>(atom_count_)) {
            line.fail(fmt::format("the system would have more than {} atoms", most_atoms));
        }
        if (count > 0 && (blocks_.empty() || blocks_.back().type != type)) {
            blocks_.push_back({.type = type});
            block_starts_.push_back(atom_count_);
        }
        if (count > 0) {
            blocks_.back().count += count;
            atom_count_ += count * size;
        }
    }

    TermScope scope() {
        const bool has_leap_order = source_.is_defined("_FF_AMBER_LEAP_ATOM_REORDERING");
        if (part_ != Part::intermolecular) {
            MoleculeDraft& molecule = molecules_.back();
            const auto locate = [&molecule](std::size_t atom) { return std::pair(&molecule, &molecule.atoms[atom]); };
            return {molecule, molecule.atoms.size(), locate, has_leap_order};
        }
        const auto locate = [this](std::size_t atom) {
            const std::size_t block = std::ranges::upper_bound(block_starts_, atom) - block_starts_.begin() - 1;
            const MoleculeType& molecule = molecules_[blocks_[block].type];
            return std::pair(&molecule, &molecule.atoms[(atom - block_starts_[block]) % molecule.atoms.size()]);
        };
        return {intermolecular_, atom_count_, locate, has_leap_order};
    }

    LennardJones combined(int a, int b) const {
        const LennardJones pair = atom_types_.nonbonded(a, b);
        if (!std::isfinite(pair.c6 + pair.c12)) {
            throw InputError(
                fmt::format("{}: the atom types {} and {} cannot be combined: a parameter is negative or too large",
                            path_, atom_types_[a].name, atom_types_[b].name));
        }
        return pair;
    }

    void report_held_problems(MoleculeDraft& draft) {
        for (const Problem& problem : std::exchange(draft.problems_if_used, {})) {
            problems_.add(problem.severity, problem.message);
        }
    }

    std::string path_;
    const Preparation& preparation_;
    Problems& problems_;
    Preprocessor source_;
    AtomTypes atom_types_;
    BondedTypes bonded_types_;
    TermReader term_reader_;

    Part part_ = Part::force_field;
    Handler handler_;  ///< None before the first directive, where force fields have their banner.
    std::string subject_;

    std::deque<MoleculeDraft> molecules_;
    std::map<std::string, std::size_t, std::less<>> molecule_indices_;
    std::string title_;
    std::vector<MoleculeBlock> blocks_;
    std::vector<std::size_t> block_starts_;
    std::size_t atom_count_ = 0;
    MoleculeDraft intermolecular_;
};

}  // namespace

std::optional<Topology> read_topology(const std::string& path, const Preparation& preparation, Problems& problems) {
    const std::size_t earlier_errors = problems.count(Severity::error);
    const auto is_sound = [&] { return problems.count(Severity::error) == earlier_errors; };
    std::optional<Topology> topology;
    problems.attempt([&] {
        TopologyReader reader(path, preparation, problems);
        reader.read();
        if (is_sound()) {
            topology = reader.finish();
            check_topology(*topology, path, problems);
        }
    });
    return is_sound() ? std::move(topology) : std::nullopt;
}

}  // namespace brisk::gromacs

#include "frontend/gromacs/input/index_groups.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <map>
#include <memory>
#include <set>

#include "base/text.h"
#include "frontend/gromacs/input/data_folders.h"
#include "frontend/gromacs/input/parameters.h"
#include "io/line_reader.h"

namespace brisk::gromacs {
namespace {

std::string in_capitals(std::string_view name) {
    std::string capitals(name);
    std::ranges::transform(name, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
    return capitals;
}

/// `list` has a space at each end and between its words.
bool is_listed(std::string_view list, const std::string& word) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

/// From the residues' names, in capitals, to Protein, DNA, RNA, Water, Ion and whatever a user's file adds.
class ResidueKinds {
public:
    ResidueKinds() {
        std::vector<std::filesystem::path> folders = data_folders();
        folders.emplace(folders.begin());
        if (const auto path = find_file("residuetypes.dat", folders)) {
            for (LineReader lines(path->string(), {.comment = ';'}); lines.next_words();) {
                const std::string name = in_capitals(lines.words().word("the residue"));
                from_file_.emplace(name, lines.words().word("the residue's kind"));
            }
        }
    }

    std::string operator()(std::string_view residue) const {
        const std::string name = in_capitals(residue);
        if (from_file_.empty()) {
            return built_in(name);
        }
        const auto found = from_file_.find(name);
        return found == from_file_.end() ? "Other" : found->second;
    }

private:
    static bool is_amino_acid(const std::string& name) {
        // AMBER marks the ends of a chain by an N or a C before these.
        constexpr std::string_view chain_members =
            " ALA ARG ASN ASP CYS GLN GLU GLY ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL"
            " HID HIE HIP HISD HISE HISH ASPH GLUH LYSN CYS2 HYP ORN DAB ";
        constexpr std::string_view variants =
            " ARGN ASH ASN1 ASP1 ASPP CYM CYN CYS1 CYSH CYX GLH GLUP HIS HIS1 HISA HISB HISP HSD HSE HSP LSN LYN LYP "
            "LYSH"
            " PHEH PHEU PHL TRPH TRPU TYRH TYRU ABU AIB DALA MELEU MEVAL PGLU ";
        constexpr std::string_view caps = " ACE CT3 NAC NH2 NHE NME ";
        const bool may_be_end = name.starts_with('N') || name.starts_with('C');
        return is_listed(chain_members, name) || is_listed(variants, name) || is_listed(caps, name) ||
               (may_be_end && is_listed(chain_members, name.substr(1)));
    }

    static std::string built_in(const std::string& name) {
        const bool is_end = name.size() == 3 && is_listed(" 3 5 N ", name.substr(2));
        const std::string base = is_end ? name.substr(0, 2) : name;
        return is_amino_acid(name)                                                               ? "Protein"
               : is_listed(" DA DC DG DT ", base)                                                ? "DNA"
               : is_listed(" A C G U RA RC RG RT RU ", base)                                     ? "RNA"
               : is_listed(" HOH OHH SOL T3H T3P T4P T5P TIP WAT ", name)                        ? "Water"
               : is_listed(" LI NA NA+ K RB CS MG CA CAL CU CU1 ZN IB+ F CL CL- BR I OH ", name) ? "Ion"
                                                                                                 : "Other";
    }

    std::map<std::string, std::string> from_file_;
};

class DefaultGroups {
public:
    explicit DefaultGroups(const Topology& topology) : topology_(topology) {
        const ResidueKinds kind_of;
        for (const MoleculeType& molecule : topology.molecule_types) {
            for (const Residue& residue : molecule.residues) {
                if (!kinds_->contains(residue.name)) {
                    kinds_->emplace(residue.name, kind_of(residue.name));
                }
            }
        }
    }

    std::vector<IndexGroup> list() && {
        add("System", [](const Member&) { return true; });
        std::set<std::string> present;
        for (const auto& named : *kinds_) {
            if (present.insert(named.second).second) {
                add(named.second, [kind = named.second](const Member& atom) { return atom.kind == kind; });
            }
        }
        if (present.contains("Protein")) {
            add_parts_of_protein();
            add("non-Protein", [](const Member& atom) { return atom.kind != "Protein"; });
        }
        if (present.contains("Water")) {
            add("SOL", [](const Member& atom) { return atom.kind == "Water"; });
            add("non-Water", [](const Member& atom) { return atom.kind != "Water"; });
            add("Water_and_ions", [](const Member& atom) { return atom.kind == "Water" || atom.kind == "Ion"; });
        }
        for (const auto& named : *kinds_) {
            if (!is_listed(" Protein DNA RNA Water ", named.second)) {
                add(named.first, [name = named.first](const Member& atom) { return atom.residue == name; });
            }
        }
        return std::move(groups_);
    }

private:
    struct Member {
        std::string_view name, residue, kind;
    };
    using Test = std::function<bool(const Member&)>;

    void add(const std::string& name, const Test& test) {
        const auto atoms = [&topology = topology_, kinds = kinds_, test] {
            std::map<const MoleculeType*, std::vector<std::int32_t>> chosen;
            for (const MoleculeType& molecule : topology.molecule_types) {
                for (std::int32_t index = 0; index < std::ssize(molecule.atoms); ++index) {
                    const std::string& residue = molecule.residues[molecule.atoms[index].residue].name;
                    if (test({molecule.atoms[index].name, residue, kinds->at(residue)})) {
                        chosen[&molecule].push_back(index);
                    }
                }
            }
            std::vector<std::int32_t> all;
            topology.for_each_molecule([&](const MoleculeType& molecule, std::size_t first) {
                for (const std::int32_t index : chosen[&molecule]) {
                    all.push_back(static_cast<std::int32_t>(first) + index);
                }
            });
            return all;
        };
        groups_.push_back({name, atoms});
    }

    void add_parts_of_protein() {
        const std::string main_chain = " N CA C O O1 O2 OC1 OC2 OT OXT ",
                          with_hydrogens = main_chain + "H H1 H2 H3 HN ";
        const auto add_part = [&](const char* name, const std::string& list, bool takes_listed, bool takes_hydrogens) {
            add(name, [=](const Member& atom) {
                const std::string plain = in_capitals(
                    atom.name.substr(std::min(atom.name.find_first_not_of("0123456789"), atom.name.size())));
                return atom.kind == "Protein" && is_listed(list, plain) == takes_listed &&
                       (takes_hydrogens || !plain.starts_with('H'));
            });
        };
        add_part("Protein-H", "", false, false);
        add_part("C-alpha", " CA ", true, true);
        add_part("Backbone", " N CA C ", true, true);
        add_part("MainChain", main_chain, true, true);
        add_part("MainChain+Cb", main_chain + "CB ", true, true);
        add_part("MainChain+H", with_hydrogens, true, true);
        add_part("SideChain", with_hydrogens, false, true);
        add_part("SideChain-H", with_hydrogens, false, false);
        add_part("Prot-Masses", " MN1 MN2 MCB1 MCB2 MCG1 MCG2 MCD1 MCD2 MCE1 MCE2 MNZ1 MNZ2 ", false, true);
    }

    const Topology& topology_;
    /// By residue name.
    std::shared_ptr<std::map<std::string, std::string>> kinds_ = std::make_shared<std::map<std::string, std::string>>();
    std::vector<IndexGroup> groups_;
};

}  // namespace

std::vector<IndexGroup> read_index(const std::string& path) {
    std::vector<IndexGroup> groups;
    std::shared_ptr<std::vector<std::int32_t>> atoms;
    for (LineReader lines(path, {.comment = ';'}); lines.next_words();) {
        Words& line = lines.words();
        if (std::string_view text = line.text(); take_symbol(text, '[')) {
            const std::string_view name = trimmed(text.substr(0, text.find(']')));
            if (text.find(']') == std::string_view::npos || name.empty()) {
                line.fail_line("a group starts with its name in brackets, as in [ Protein ]");
            }
            atoms = std::make_shared<std::vector<std::int32_t>>();
            // A key's value cannot hold a space, so it names such a group by its first word.
            groups.push_back({std::string(name.substr(0, name.find_first_of(" \t"))), [atoms] { return *atoms; }});
            continue;
        }
        if (!atoms) {
            line.fail_line("a group's name in brackets must come first, as in [ Protein ]");
        }
        while (!line.done()) {
            const std::int64_t number = line.integer("an atom's number", 1, std::numeric_limits<std::int32_t>::max());
            atoms->push_back(static_cast<std::int32_t>(number - 1));
        }
    }
    return groups;
}

std::vector<IndexGroup> default_groups(const Topology& topology) { return DefaultGroups(topology).list(); }

}  // namespace brisk::gromacs

#include "frontend/lammps/data/data_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/text.h"
#include "frontend/lammps/arguments.h"
#include "frontend/lammps/bonded/coefficients.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

struct Section {
    std::string name;
    std::int64_t line_count;
    std::string counted_as;  ///< The header's keyword that says how long it is.
    std::function<void()> read;
    bool is_required = false;
    bool was_read = false;
};

/// The types of one kind that a file has.
class FileTypes {
public:
    FileTypes(TypeLabels& labels, int count_in_world, int count, int offset)
        : labels_(labels), count_in_world_(count_in_world), offset_(offset), in_world_(count) {
        std::iota(in_world_.begin(), in_world_.end(), offset);
    }

    int take(Words& words, std::string_view what) const {
        const std::optional<int> labelled = labels_.accept(words);
        return labelled ? *labelled : in_world_[take_type(words, static_cast<int>(in_world_.size()), what)];
    }

    /// A known label keeps its type, and a new one takes the first that has none.
    void take_label(Words& words, bool adds_to_others) {
        int& type = in_world_[take_type(words, static_cast<int>(in_world_.size()), "the type")];
        if (adds_to_others) {
            for (type = offset_; !labels_.of(type).empty(); ++type) {
            }
            type = labels_.find(words.peek()).value_or(type);
        }
        if (type >= count_in_world_) {
            words.fail_at(1, "no type is left for this label", "give the first read_data or create_box more types");
        }
        labels_.take(words, type);
    }

    const TypeLabels& labels() const { return labels_; }

private:
    TypeLabels& labels_;
    int count_in_world_, offset_;
    std::vector<int> in_world_;
};

class SectionReader {
public:
    SectionReader(Job& job, LineReader& reader, const DataHeader& header, const DataPlacement& placement)
        : job_(job),
          world_(job.world),
          atoms_(world_.atoms),
          reader_(reader),
          words_(reader.words()),
          header_(header),
          placement_(placement),
          first_atom_(atoms_.size()) {
        for (std::size_t kind = 0; kind < header.terms.size(); ++kind) {
            BondedTerms& terms = world_.topology.kinds[kind];
            term_types_.emplace_back(terms.labels, terms.type_count, header.term_types[kind],
                                     placement.term_type_offsets[kind]);
        }
    }

    void read_all() {
        std::vector<Section> sections = list_sections();
        for (bool more = header_.has_sections; more; more = reader_.next_words()) {
            if (!is_heading(words_)) {
                words_.fail_line(
                    fmt::format("the section goes on past the {} line(s) that the header's count of {} gives it",
                                section_->line_count, section_->counted_as));
            }
            section_ = &take_heading(sections);
            words_.set_subject(section_->name);
            section_->read();
            section_->was_read = true;
        }
        for (const Section& section : sections) {
            if (section.is_required && section.line_count > 0 && !section.was_read) {
                throw InputError(fmt::format("{}:{}: the file ends with no {} section, but its header promises {} {}",
                                             reader_.name(), reader_.line_number(), section.name, section.line_count,
                                             section.counted_as));
            }
        }
    }

private:
    std::vector<Section> list_sections() {
        const std::int64_t types = header_.atom_types;
        std::vector<Section> sections{
            {"Atoms", header_.atoms, "atoms", [this] { read_atoms(); }, true},
            {"Velocities", header_.atoms, "atoms", [this] { read_velocities(); }},
            {"Atom Type Labels", types, "atom types", [this] { read_labels(atom_types_); }},
            {"Masses", types, "atom types", [this] { read_masses(); }},
            {"Pair Coeffs", types, "atom types", [this] { read_pair_coefficients(false); }},
            {"PairIJ Coeffs", types * (types + 1) / 2, "atom types", [this] { read_pair_coefficients(true); }}};
        for (std::size_t kind = 0; kind < header_.terms.size(); ++kind) {
            const std::string name(world_.topology.kinds[kind].name), title(world_.topology.kinds[kind].title);
            BondedTerms& terms = world_.topology.kinds[kind];
            FileTypes& own = term_types_[kind];
            sections.push_back({title + " Type Labels", header_.term_types[kind], name + " types",
                                [this, &own] { read_labels(own); }});
            sections.push_back(
                {title + 's', header_.terms[kind], name + 's', [this, &terms, &own] { read_terms(terms, own); }, true});
            for (const std::string_view set : coefficient_titles(terms)) {
                sections.push_back({fmt::format("{} Coeffs", set), header_.term_types[kind], name + " types",
                                    [this, &terms, &own, set] { read_term_coefficients(terms, own, set); }});
            }
        }
        if (!placement_.cross_term_section.empty()) {
            BondedTerms& terms = world_.topology.cross_terms;
            sections.push_back({placement_.cross_term_section, header_.cross_terms, "crossterms",
                                [this, &terms] {
                                    read_terms(terms, {terms.labels, terms.type_count, terms.type_count, 0});
                                },
                                true});
        }
        return sections;
    }

    Section& take_heading(std::vector<Section>& sections) {
        words_.set_subject({});
        const std::string heading = words_.rest();
        const auto found = std::ranges::find(sections, heading, &Section::name);
        if (found == sections.end()) {
            std::vector<std::string_view> names(sections.size());
            std::ranges::transform(sections, names.begin(),
                                   [](const Section& section) -> std::string_view { return section.name; });
            words_.fail_line(fmt::format("unknown or unsupported section \"{:.60}\"", heading),
                             suggest_name(heading, names));
        }
        if (found->was_read) {
            words_.fail_line("the file has this section twice");
        }
        return *found;
    }

    template <class TakeLine>
    void for_each_line(const TakeLine& take_line) {
        for (std::int64_t line = 0; line < section_->line_count; ++line) {
            if (!reader_.next_words() || (is_heading(words_) && !is_label(words_[0]))) {
                words_.fail_line(
                    fmt::format("the section ends after {} line(s), but the header's count of {} gives it {}", line,
                                section_->counted_as, section_->line_count));
            }
            words_.blame(take_line);
            words_.finish();
        }
    }

    bool is_label(std::string_view word) const {
        return world_.labels.find(word) || std::ranges::any_of(term_types_, [&](const FileTypes& types) {
                   return types.labels().find(word).has_value();
               });
    }

    int take_atom_type() { return atom_types_.take(words_, "the atom type"); }

    void read_labels(FileTypes& types) {
        const bool adds_to_others = !types.labels().empty();
        for_each_line([&] { types.take_label(words_, adds_to_others); });
    }

    /// Refuses a second line for the same thing, which would leave another without one.
    void mark(std::vector<bool>& seen, std::size_t index) const {
        if (seen[index]) {
            words_.fail_at(0, "an earlier line of the section is for this one too");
        }
        seen[index] = true;
    }

    void check_style_hint() const {
        const std::string_view hint = without_accelerator(words_.comment());
        const auto* const named = std::ranges::find(atom_styles, hint, &AtomStyle::name);
        const AtomStyle& style = atoms_.style;
        if (named != std::end(atom_styles) &&
            (named->has_charges != style.has_charges || named->is_molecular() != style.is_molecular())) {
            words_.fail_line(
                fmt::format("the columns are those of atom_style {}, but the script has {}", hint, style.name),
                fmt::format("put \"atom_style {}\" before read_data", hint));
        }
    }

    void read_atoms() {
        check_style_hint();
        const AtomStyle& style = atoms_.style;
        const std::size_t plain_width = 5 + (style.is_molecular() ? 1 : 0) + (style.has_charges ? 1 : 0);
        std::size_t width = 0;
        std::vector<std::int64_t> lines;
        for_each_line([&] {
            width = width == 0 && words_.size() == plain_width + 3 ? words_.size() : std::max(width, plain_width);
            if (words_.size() != width) {
                words_.fail_line(
                    fmt::format("the line has {} columns where {} are expected", words_.size(), width),
                    fmt::format("atom_style {} takes: ID {}type {}x y z, and three image flags on all lines or none",
                                style.name, style.is_molecular() ? "molecule " : "",
                                style.has_charges ? "charge " : ""));
            }
            take_atom();
            lines.push_back(words_.line_number());
        });
        atoms_.groups.resize(atoms_.size(), placement_.groups);
        atoms_.velocities.resize(atoms_.size());
        ++atoms_.revision;

        if (const auto& twins = index_.emplace(atoms_.ids).duplicate()) {
            const auto [earlier, later] = *twins;
            throw InputError(fmt::format("{}:{}: Atoms: the atom ID {} is in use already{}", reader_.name(),
                                         lines[later - first_atom_], atoms_.ids[later],
                                         earlier < first_atom_
                                             ? "; write \"add append\""
                                             : fmt::format(", on line {}", lines[earlier - first_atom_])));
        }
    }

    void take_atom() {
        const Domain& domain = world_.domain;
        atoms_.ids.push_back(take_id());
        if (atoms_.style.is_molecular()) {
            atoms_.molecules.push_back(words_.integer("the molecule ID", 0, Atoms::largest_id) +
                                       placement_.molecule_offset);
        }
        atoms_.types.push_back(take_atom_type());
        if (atoms_.style.has_charges) {
            atoms_.charges.push_back(words_.real("the charge"));
        }
        Vec3d position = take_vector(words_, "a coordinate") + placement_.shift;
        Vec3i image;
        for (int axis = 0; axis < 3 && !words_.done(); ++axis) {
            constexpr std::int64_t most = 1'000'000'000;
            const auto count = static_cast<int>(words_.integer("an image flag", -most, most));
            image[axis] = domain.is_periodic(axis) && axis < domain.dimension ? count : 0;
        }
        if (domain.dimension == 2) {
            if (position.z < domain.lo.z || position.z > domain.hi.z) {
                words_.fail_line("in 2D, z must lie between zlo and zhi");
            }
            position.z = 0;
        }
        domain.wrap(position, image);
        if (has_fixed_face_ && domain.has_lost(position, 0)) {
            words_.fail_line("the atom lies beyond a fixed face of the box", "enlarge the box, or use boundary s or m");
        }
        atoms_.positions.push_back(position);
        atoms_.images.push_back(image);
    }

    std::int64_t take_id() {
        return words_.integer("the atom ID", 1, Atoms::largest_id - placement_.id_offset) + placement_.id_offset;
    }

    std::uint32_t take_known_atom() {
        if (!index_) {
            words_.fail_line("the Atoms section must come first");
        }
        const std::optional<std::uint32_t> atom = index_->find(take_id());
        if (!atom) {
            words_.fail("no atom has this ID");
        }
        return *atom;
    }

    void read_velocities() {
        std::vector<bool> seen(atoms_.size());
        for_each_line([&] {
            const std::uint32_t atom = take_known_atom();
            mark(seen, atom);
            atoms_.velocities[atom] = take_vector(words_, "a velocity");
        });
    }

    void read_masses() {
        std::vector<bool> seen(world_.type_count());
        for_each_line([&] {
            const int type = take_atom_type();
            mark(seen, type);
            world_.masses[type] = words_.positive("the mass");
        });
    }

    void read_terms(BondedTerms& terms, const FileTypes& types) {
        for_each_line([&] {
            words_.integer("the line's number");
            terms.types.push_back(types.take(words_, "the type"));
            for (std::size_t slot = 0; slot < terms.arity; ++slot) {
                const std::int64_t id = atoms_.ids[take_known_atom()];
                if (std::ranges::count(std::span(terms.atom_ids).last(slot), id) > 0) {
                    words_.fail("the line names this atom twice");
                }
                terms.atom_ids.push_back(id);
            }
        });
    }

    /// Returns false, having passed over the section, if coefficients are not wanted.
    bool wants_coefficients(std::string_view style) {
        if (placement_.skips_coefficients) {
            for_each_line([&] { words_.seek(words_.size()); });
            return false;
        }
        const std::string_view hint = without_accelerator(words_.comment());
        if (!hint.empty() && !style.empty() && hint != style) {
            job_.console.warn(fmt::format("{}: {} are marked \"{}\", but the style is {}", words_.location(),
                                          section_->name, hint, style));
        }
        return true;
    }

    void read_pair_coefficients(bool has_two_types) {
        if (!wants_coefficients(job_.pair.style_name())) {
            return;
        }
        const std::size_t types = world_.type_count();
        std::vector<bool> seen;
        for_each_line([&] {
            const int first = take_atom_type();
            const int second = has_two_types ? take_atom_type() : first;
            const int i = std::min(first, second), j = std::max(first, second);
            job_.pair.set_coefficients(words_, world_, {i, i}, {j, j});
            // Sized only now that the pair style has accepted this many types.
            seen.resize(types * types);
            mark(seen, i * types + j);
        });
    }

    void read_term_coefficients(BondedTerms& terms, const FileTypes& types, std::string_view title) {
        if (wants_coefficients(terms.style)) {
            for_each_line([&] {
                const int type = types.take(words_, "the type");
                take_bonded_coefficients(words_, terms, {type, type}, title);
            });
        }
    }

    Job& job_;
    World& world_;
    Atoms& atoms_;
    LineReader& reader_;
    Words& words_;
    const DataHeader& header_;
    const DataPlacement& placement_;
    std::size_t first_atom_;
    bool has_fixed_face_ = world_.domain.has_face(Face::fixed);
    FileTypes atom_types_{world_.labels, world_.type_count(), header_.atom_types, placement_.type_offset};
    std::vector<FileTypes> term_types_;
    Section* section_ = nullptr;
    std::optional<AtomIndex> index_;
};

}  // namespace

void read_data_sections(Job& job, LineReader& reader, const DataHeader& header, const DataPlacement& placement) {
    SectionReader(job, reader, header, placement).read_all();
}

}  // namespace brisk::lammps

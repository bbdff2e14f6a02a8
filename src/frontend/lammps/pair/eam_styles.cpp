#include <fmt/core.h>

#include <map>

#include "frontend/lammps/pair/eam_file.h"
#include "frontend/lammps/pair/pair_style.h"
#include "model/column_builder.h"
#include "model/force_field.h"
#include "model/tables.h"

namespace brisk::lammps {

namespace {

/// The index of each type's element, if it has one.
using ElementMap = std::vector<std::optional<std::size_t>>;

void add_layer(const EamTables& tables, const ElementMap& element_of, const PairContext& context,
               ForceField& force_field) {
    SplinePieces& pieces = force_field.spline_pieces;
    std::map<const EamTables::Samples*, double> first_pieces;
    const auto first_piece = [&](const EamTables::Samples& samples) {
        const auto [entry, is_new] = first_pieces.try_emplace(&samples);
        return is_new ? entry->second = append_samples(pieces, samples) : entry->second;
    };
    const auto lent = [&](std::size_t from, std::size_t to) {
        const std::vector<EamTables::Samples>& densities = tables.elements[from].densities;
        return first_piece(densities[densities.size() == 1 ? 0 : to]);
    };

    const std::size_t types = element_of.size();
    ColumnBuilder radial(types * types);
    std::vector<double> cutoffs(types * types);
    // A type that takes no part has no density, so one piece of zeros is all the table it needs.
    std::vector<double> embedding(types * types, append_samples(pieces, std::array{0.0, 0.0}));
    std::vector<bool> takes_part(types);
    context.for_each_pair([&](std::size_t i, std::size_t j) {
        const std::size_t a = element_of[i].value();
        const std::size_t b = element_of[j].value();
        const double r_phi = first_piece(tables.r_phi[std::max(a, b) * (std::max(a, b) + 1) / 2 + std::min(a, b)]);
        radial.set(i * types + j, std::array{lent(b, a), lent(a, b), r_phi});
        radial.set(j * types + i, std::array{lent(a, b), lent(b, a), r_phi});
        cutoffs[i * types + j] = cutoffs[j * types + i] = tables.cutoff;
        takes_part[i] = takes_part[j] = true;
    });
    for (std::size_t type = 0; type < types; ++type) {
        if (takes_part[type]) {
            std::fill_n(&embedding[type * types], types, first_piece(tables.elements[*element_of[type]].embedding));
        }
    }

    std::vector<PairColumn> columns = std::move(radial).finish(3);
    force_field.embedding_layers.push_back(
        {.cutoff = collapse(std::move(cutoffs)),
         .radial_grid = grid_of_samples(tables.r_phi[0].size(), tables.radial_spacing),
         .density_at_i = std::move(columns[0]),
         .density_at_j = std::move(columns[1]),
         .r_phi = std::move(columns[2]),
         .density_grid = grid_of_samples(tables.elements[0].embedding.size(), tables.density_spacing),
         .embedding = collapse(std::move(embedding))});
}

/// A file for each element.
class EamStyle : public PairStyle {
public:
    void set_coefficients(Words& words, World& world, const TypeBlock& block) override {
        const int first = std::max(block.rows.first, block.columns.first);
        const int last = std::min(block.rows.last, block.columns.last);
        if (first > last) {
            words.fail_line("eam takes a file for each type with itself, and derives the unlike pairs");
        }
        PotentialFile file(words, world.units);
        const auto element = std::make_shared<const Funcfl>(read_funcfl(file));
        files_.resize(world.type_count());
        for (int type = first; type <= last; ++type) {
            files_[type] = element;
            world.masses[type] = element->tables.elements[0].mass;
        }
    }

    bool has(int i, int j) const override { return i == j && i < std::ssize(files_) && files_[i]; }
    bool mixes() const override { return true; }

    void build(const PairContext& context, ForceField& force_field) const override {
        std::vector<const Funcfl*> distinct;
        ElementMap element_of(files_.size());
        for (std::size_t type = 0; type < files_.size(); ++type) {
            if (files_[type]) {
                element_of[type] =
                    std::ranges::find_if(distinct, [&](const Funcfl* other) { return *other == *files_[type]; }) -
                    distinct.begin();
                distinct.resize(std::max(distinct.size(), *element_of[type] + 1), files_[type].get());
            }
        }
        add_layer(combine(distinct), element_of, context, force_field);
    }

private:
    std::vector<std::shared_ptr<const Funcfl>> files_;
};

/// One file for all elements.
class AlloyStyle : public PairStyle {
public:
    explicit AlloyStyle(bool is_finnis_sinclair) : is_finnis_sinclair_(is_finnis_sinclair) {}

    void set_coefficients(Words& words, World& world, const TypeBlock& block) override {
        PotentialFile file(words, world.units);
        const std::size_t first_name = words.position();
        const std::vector<std::optional<std::string>> names = take_elements(words, world, block);
        tables_ = read_setfl(file, is_finnis_sinclair_);
        element_of_.assign(names.size(), std::nullopt);
        for (std::size_t type = 0; type < names.size(); ++type) {
            if (!names[type]) {
                continue;
            }
            const auto found = std::ranges::find(tables_.elements, *names[type], &EamTables::Element::name);
            if (found == tables_.elements.end()) {
                words.fail_at(first_name + type, fmt::format("{} has no element {}", file.path(), *names[type]),
                              element_list());
            }
            element_of_[type] = found - tables_.elements.begin();
            world.masses[type] = found->mass;
        }
    }

    bool has(int i, int j) const override { return !element_of_.empty() && element_of_[i] && element_of_[j]; }
    bool maps_elements() const override { return true; }

    void build(const PairContext& context, ForceField& force_field) const override {
        add_layer(tables_, element_of_, context, force_field);
    }

private:
    std::string element_list() const {
        std::string text = "it has";
        for (const EamTables::Element& element : tables_.elements) {
            text += " " + element.name;
        }
        return text;
    }

    bool is_finnis_sinclair_;
    EamTables tables_;
    ElementMap element_of_;
};

}  // namespace

std::unique_ptr<PairStyle> make_eam_style() { return std::make_unique<EamStyle>(); }
std::unique_ptr<PairStyle> make_eam_alloy_style() { return std::make_unique<AlloyStyle>(false); }
std::unique_ptr<PairStyle> make_eam_fs_style() { return std::make_unique<AlloyStyle>(true); }

}  // namespace brisk::lammps

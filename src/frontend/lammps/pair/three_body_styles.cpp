#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/text.h"
#include "frontend/lammps/pair/pair_style.h"
#include "frontend/lammps/pair/potential_file.h"
#include "model/column_builder.h"
#include "model/force_field.h"

namespace brisk::lammps {

namespace {

enum class Column { plain, signed_number, energy, one_or_three };

struct FileColumn {
    std::string_view name;
    Column kind = Column::plain;
};

/// A style whose file has an entry for each triplet of elements: three names, then numbers.
template <class Form, std::size_t ColumnCount>
class ThreeBodyStyle : public PairStyle {
public:
    using Entry = std::array<double, ColumnCount>;

    explicit ThreeBodyStyle(const std::array<FileColumn, ColumnCount>& columns) : columns_(columns) {}

    void set_coefficients(Words& words, World& world, const TypeBlock& block) override {
        PotentialFile file(words, world.units);
        names_.clear();
        element_of_.clear();
        for (const std::optional<std::string>& name : take_elements(words, world, block)) {
            if (name && !find_element(*name)) {
                names_.push_back(*name);
            }
            element_of_.push_back(name ? find_element(*name) : std::nullopt);
        }
        read_entries(file);
        const std::size_t count = names_.size();
        for (std::size_t index = 0; index < cube(count); ++index) {
            if (!entries_.contains(index)) {
                words.fail_line(fmt::format("{} has no entry for {} {} {}", file.path(), names_[index / square(count)],
                                            names_[index / count % count], names_[index % count]));
            }
        }
    }

    bool has(int i, int j) const override { return !element_of_.empty() && element_of_[i] && element_of_[j]; }
    bool maps_elements() const override { return true; }

    void build(const PairContext& context, ForceField& force_field) const override {
        const std::size_t types = element_of_.size();
        ColumnBuilder pairs(types * types);
        std::vector<double> cutoffs(types * types);
        context.for_each_pair([&](std::size_t i, std::size_t j) {
            for (const auto& [centre, other] : {std::pair{i, j}, {j, i}}) {
                const std::size_t a = *element_of_[centre];
                const std::size_t b = *element_of_[other];
                if ((cutoffs[centre * types + other] = reach(a, b)) > 0) {
                    pairs.set(centre * types + other, flatten(pair_parameters(entry(a, b, b))));
                }
            }
        });
        ColumnBuilder triplets(entries_.size());
        for (const auto& [index, values] : entries_) {
            triplets.set(index, flatten(triplet_parameters(values)));
        }
        ThreeBodyLayer layer{.form = Form{},
                             .cutoff = collapse(std::move(cutoffs)),
                             .pair_parameters = std::move(pairs).finish(parameter_count<typename Form::Pair>),
                             .element_count = static_cast<int>(names_.size()),
                             .triplet_parameters = std::move(triplets).finish(parameter_count<typename Form::Triplet>)};
        for (const std::optional<std::size_t>& element : element_of_) {
            layer.elements.push_back(static_cast<std::int32_t>(element.value_or(0)));
        }
        force_field.three_body_layers.push_back(std::move(layer));
    }

protected:
    std::size_t element_count() const { return names_.size(); }
    const Entry& entry(std::size_t i, std::size_t j, std::size_t k) const {
        return entries_.at((i * names_.size() + j) * names_.size() + k);
    }

private:
    /// How far an atom of one element can be from a centre of another and still count.
    virtual double reach(std::size_t centre, std::size_t neighbour) const = 0;
    virtual PairParameters<Form, double> pair_parameters(const Entry& values) const = 0;
    virtual TripletParameters<Form, double> triplet_parameters(const Entry& values) const = 0;

    std::optional<std::size_t> find_element(std::string_view name) const {
        const auto found = std::ranges::find(names_, name);
        return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
    }

    void read_entries(PotentialFile& file) {
        entries_.clear();
        while (Words* line = file.find_line()) {
            std::optional<std::size_t> index = 0;
            for (int slot = 0; slot < 3; ++slot) {
                const std::string_view name = file.next_word("an element").word("an element");
                if (parse_real(name)) {
                    line->fail("an element's name belongs here",
                               fmt::format("an entry is three names and {} numbers", ColumnCount));
                }
                const std::optional<std::size_t> element = find_element(name);
                index = index && element ? std::optional(*index * names_.size() + *element) : std::nullopt;
            }
            if (index && entries_.contains(*index)) {
                line->fail_line("these three elements already have an entry");
            }
            const Entry values = take_values(file);
            line->finish();
            if (index) {
                entries_[*index] = values;
            }
        }
    }

    Entry take_values(PotentialFile& file) const {
        Entry values{};
        for (std::size_t k = 0; k < ColumnCount; ++k) {
            const auto [name, kind] = columns_[k];
            Words& words = file.next_word(name);
            values[k] = kind == Column::signed_number ? words.real(name) : words.non_negative(name);
            values[k] *= kind == Column::energy ? file.energy_factor() : 1;
            if (kind == Column::one_or_three && values[k] != 1 && values[k] != 3) {
                words.fail(fmt::format("{} must be 1 or 3", name));
            }
        }
        return values;
    }

    std::array<FileColumn, ColumnCount> columns_;
    std::vector<std::string> names_;
    std::vector<std::optional<std::size_t>> element_of_;
    std::map<std::size_t, Entry> entries_;
};

class StillingerWeberStyle : public ThreeBodyStyle<StillingerWeber, 11> {
public:
    StillingerWeberStyle()
        : ThreeBodyStyle({{{"epsilon", Column::energy},
                           {"sigma"},
                           {"a"},
                           {"lambda"},
                           {"gamma"},
                           {"costheta0", Column::signed_number},
                           {"A"},
                           {"B"},
                           {"p"},
                           {"q"},
                           {"tol"}}}) {}

    void set_arguments(Words& words) override { has_angles_ = !words.accept("threebody") || words.yes_no("threebody"); }

private:
    enum { epsilon, sigma, a, lambda, gamma, cosine0, big_a, big_b, p, q, tolerance };

    /// A tolerance ends the range where the slower of the two exponentials has fallen to it.
    double reach(std::size_t centre, std::size_t neighbour) const override {
        const Entry& e = entry(centre, neighbour, neighbour);
        const double trimmed = e[tolerance] > 0 ? std::min(e[gamma], 1.0) / std::log(std::min(e[tolerance], 0.01)) : 0;
        return std::max(e[sigma] * (e[a] + trimmed), 0.0);
    }

    PairParameters<StillingerWeber, double> pair_parameters(const Entry& e) const override {
        return {e[big_a] * e[epsilon], e[big_b], e[p], e[q], e[sigma], e[a] * e[sigma], e[gamma] * e[sigma]};
    }

    TripletParameters<StillingerWeber, double> triplet_parameters(const Entry& e) const override {
        return {has_angles_ ? e[lambda] * e[epsilon] : 0, e[cosine0]};
    }

    bool has_angles_ = true;
};

class TersoffStyle : public ThreeBodyStyle<Tersoff, 14> {
public:
    TersoffStyle()
        : ThreeBodyStyle({{{"m", Column::one_or_three},
                           {"gamma"},
                           {"lambda3", Column::signed_number},
                           {"c"},
                           {"d"},
                           {"costheta0", Column::signed_number},
                           {"n"},
                           {"beta"},
                           {"lambda2"},
                           {"B", Column::energy},
                           {"R"},
                           {"D"},
                           {"lambda1"},
                           {"A", Column::energy}}}) {}

    void set_arguments(Words& words) override { shift_ = words.accept("shift") ? words.real("the shift") : 0; }

private:
    enum { m, gamma, lambda3, c, d, cosine0, n, beta, lambda2, big_b, middle, half_width, lambda1, big_a };

    /// The shift is added to every distance.
    Tersoff::Taper<double> taper(const Entry& e) const {
        return Tersoff::prepare_taper(e[middle] - shift_, e[half_width]);
    }

    double reach(std::size_t centre, std::size_t neighbour) const override {
        double longest = 0;
        for (std::size_t bonded = 0; bonded < element_count(); ++bonded) {
            longest = std::max(longest, taper(entry(centre, bonded, neighbour)).end);
        }
        return longest;
    }

    PairParameters<Tersoff, double> pair_parameters(const Entry& e) const override {
        // Files give n = 0 for elements that do not bond; the bond order then tends to zero.
        const bool bonds = e[n] > 0;
        return {taper(e),        e[big_a] * std::exp(-e[lambda1] * shift_),
                e[lambda1],      bonds ? e[big_b] * std::exp(-e[lambda2] * shift_) : 0,
                e[lambda2],      e[beta],
                bonds ? e[n] : 1};
    }

    TripletParameters<Tersoff, double> triplet_parameters(const Entry& e) const override {
        const double d_squared = e[d] > 0 ? square(e[d]) : 1;
        return {taper(e),
                e[gamma],
                e[gamma] * square(e[c]) / d_squared,
                d_squared,
                e[cosine0],
                e[m] == 1 ? e[lambda3] : 0,
                e[m] == 3 ? cube(e[lambda3]) : 0};
    }

    double shift_ = 0;
};

}  // namespace

std::unique_ptr<PairStyle> make_stillinger_weber_style() { return std::make_unique<StillingerWeberStyle>(); }
std::unique_ptr<PairStyle> make_tersoff_style() { return std::make_unique<TersoffStyle>(); }

}  // namespace brisk::lammps

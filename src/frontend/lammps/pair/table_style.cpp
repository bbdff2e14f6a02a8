#include <fmt/core.h>

#include <cmath>
#include <map>

#include "frontend/lammps/pair/pair_style.h"
#include "frontend/lammps/pair/table_file.h"
#include "model/force_field.h"
#include "model/pair_layer_builder.h"
#include "model/tables.h"

namespace brisk::lammps {

namespace {

/// A section, resampled on an even grid in r^2.
struct Table {
    double inner, cutoff;
    SplinePieces pieces;  ///< Of the force over r, then of the energy.
};

class TableStyle : public PairStyle {
public:
    void set_arguments(Words& words) override {
        interpolation_ = words.choice("table style", {"lookup", "linear", "spline", "bitmap"});
        if (interpolation_ == "bitmap") {
            // Bit masks are a way to find a row quickly. Cubics on a fine grid are as accurate, and suit all hardware.
            piece_count_ = 1 << std::clamp<std::int64_t>(words.integer("the number of bits", 2, 32), 12, 16);
            interpolation_ = "spline";
        } else {
            piece_count_ = static_cast<int>(words.integer("the number of table entries", 2, 1 << 22)) - 1;
        }
        while (words.accept("ewald") || words.accept("pppm") || words.accept("msm") || words.accept("dispersion") ||
               words.accept("tip4p")) {
        }
        given_ = {};
    }

    void set_coefficients(Words& words, World& world, const TypeBlock& block) override {
        const TableSection section = reader_.read(words, world.units);
        const double cutoff = words.done() ? section.outer : words.real("the cut-off");
        if (cutoff <= section.inner || cutoff > section.outer) {
            words.fail(fmt::format("the cut-off must lie within the table, which runs from {} to {}", section.inner,
                                   section.outer));
        }
        Table table{section.inner, cutoff};
        // Both give a value and its derivative by r^2.
        resample(table, [&](double r) {
            const ValueAndSlope<double> force = section.force(r);
            return ValueAndSlope<double>{force.value / r, (force.slope - force.value / r) / (2 * r * r)};
        });
        resample(table, [&](double r) {
            return ValueAndSlope<double>{section.energy(r).value, -section.force(r).value / (2 * r)};
        });
        given_.set(block, std::move(table));
    }

    bool has(int i, int j) const override { return given_.find(i, j) != nullptr; }

    void build(const PairContext& context, ForceField& force_field) const override {
        SplinePieces& pieces = force_field.spline_pieces;
        PairLayerBuilder builder(context.world.type_count(), Tabulated{});
        std::map<const Table*, std::size_t> first_pieces;
        context.for_each_pair([&](int i, int j) {
            const Table& table = *given_.find(i, j);
            const auto [first, is_new] = first_pieces.try_emplace(&table, pieces.size());
            if (is_new) {
                pieces.insert(pieces.end(), table.pieces.begin(), table.pieces.end());
            }
            const Spline<double> spline{static_cast<double>(first->second), static_cast<double>(piece_count_),
                                        square(table.inner), 1 / spacing(table)};
            builder.set(i, j, flatten(spline), {table.cutoff});
        });
        force_field.pair_layers.emplace_back(std::move(builder).finish()).special_scale = context.special.van_der_waals;
    }

private:
    double spacing(const Table& table) const { return (square(table.cutoff) - square(table.inner)) / piece_count_; }

    template <class Function>
    void resample(Table& table, const Function& function) const {
        const double step = spacing(table);
        const auto at = [&](double position) { return function(std::sqrt(square(table.inner) + position * step)); };
        std::vector<double> positions, values;
        for (int k = 0; k <= piece_count_; ++k) {
            positions.push_back(k);
            values.push_back(at(interpolation_ == "lookup" ? k + 0.5 : k).value);
        }
        if (interpolation_ == "spline") {
            append_hermite(
                table.pieces,
                ClampedSpline(positions, values, step * at(0).slope, step * at(piece_count_).slope).points());
            return;
        }
        for (int k = 0; k < piece_count_; ++k) {
            table.pieces.push_back({values[k], interpolation_ == "linear" ? values[k + 1] - values[k] : 0, 0, 0});
        }
    }

    std::string_view interpolation_;
    int piece_count_ = 0;
    TableReader reader_;
    GivenPairs<Table> given_;
};

}  // namespace

std::unique_ptr<PairStyle> make_table_style() { return std::make_unique<TableStyle>(); }

}  // namespace brisk::lammps

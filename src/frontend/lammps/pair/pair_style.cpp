#include "frontend/lammps/pair/pair_style.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "frontend/lammps/pair/analytic_style.h"

namespace brisk::lammps {

namespace {

/// No interaction, for scripts that only build or analyse a system.
class ZeroStyle : public PairStyle {
public:
    void set_arguments(Words& words) override {
        cutoff_ = words.non_negative("the cut-off");
        ignores_coefficients_ = false;
        while (words.peek() == "nocoeff" || words.peek() == "full") {
            ignores_coefficients_ |= words.word("the keyword") == "nocoeff";
        }
    }

    void set_coefficients(Words& words, World& /*world*/, const TypeBlock& block) override {
        if (ignores_coefficients_) {
            words.seek(words.size());
        }
        cutoffs_.set(block, words.done() ? cutoff_ : words.non_negative("the cut-off"));
    }

    bool has(int i, int j) const override { return cutoffs_.find(i, j) != nullptr; }
    bool mixes() const override { return true; }
    void build(const PairContext& /*context*/, ForceField& /*force_field*/) const override {}

    std::optional<std::string> data_words(int i, int j, bool with_cutoffs) const override {
        return with_cutoffs ? fmt::format(" {}", has(i, j) ? *cutoffs_.find(i, j) : cutoff_) : "";
    }

private:
    double cutoff_ = 0;
    bool ignores_coefficients_ = false;
    GivenPairs<double> cutoffs_;
};

using Catalogue = std::map<std::string, std::function<std::unique_ptr<PairStyle>()>, std::less<>>;

Catalogue make_catalogue() {
    Catalogue styles{{"eam", make_eam_style},
                     {"eam/alloy", make_eam_alloy_style},
                     {"eam/fs", make_eam_fs_style},
                     {"sw", make_stillinger_weber_style},
                     {"table", make_table_style},
                     {"tersoff", make_tersoff_style},
                     {"zero", [] { return std::make_unique<ZeroStyle>(); }}};
    for (const CoulombStyle& coulomb : coulomb_styles()) {
        styles[std::string(coulomb.name)] = [&coulomb] { return make_analytic_style(nullptr, &coulomb); };
    }
    for (const VanDerWaalsStyle& first : van_der_waals_styles()) {
        styles[std::string(first.name)] = [&first] { return make_analytic_style(&first, nullptr); };
        for (const CoulombStyle& second : coulomb_styles()) {
            styles[fmt::format("{}/{}", first.name, second.name)] = [&first, &second] {
                return make_analytic_style(&first, &second);
            };
        }
    }
    return styles;
}

const Catalogue& catalogue() {
    static const Catalogue styles = make_catalogue();
    return styles;
}

}  // namespace

bool number_follows(const Words& words) { return !words.peek().empty() && !is_letter(words.peek().front()); }

std::vector<std::string_view> single_style_names() {
    std::vector<std::string_view> names;
    for (const auto& style : catalogue()) {
        names.emplace_back(style.first);
    }
    return names;
}

std::unique_ptr<PairStyle> make_pair_style(std::string_view name) { return catalogue().find(name)->second(); }

}  // namespace brisk::lammps

// The fix balance. One process holds all atoms, so the load is always even.

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

class Balance : public Fix {
public:
    using Fix::Fix;

    bool add_plainly(const World& /*world*/, Protocol& /*protocol*/) const override { return true; }

    /// The imbalance; the most atoms in a process, the iterations and the imbalance before them.
    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        const Quantity even = scalar_quantity(need::nothing, [](const Snapshot&) { return 1.0; });
        const auto count = [](const Snapshot& now) { return static_cast<double>(now.atom_count()); };
        return {.scalar = even,
                .components = {scalar_quantity(need::nothing, count),
                               scalar_quantity(need::nothing, [](const Snapshot&) { return 0.0; }), even}};
    }
};

}  // namespace

std::unique_ptr<Fix> fix_balance(const FixName& name, Job& /*job*/, Words& words) {
    words.integer("the interval", 0);
    words.real("the threshold");
    words.choice("style", {"shift", "rcb", "report"});
    words.seek(words.size());
    return std::make_unique<Balance>(name);
}

}  // namespace brisk::lammps

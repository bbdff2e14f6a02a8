#pragma once

#include <vector>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/setting.h"

namespace brisk::lammps {

/// A fix whose scalar is an energy, if `energy` allows one, and whose vector holds total forces.
class ForceFix : public Fix {
public:
    ForceFix(const FixName& name, std::size_t total_count) : Fix(name), totals_(total_count) {}

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        ComputeOutputs outputs;
        if (energy != Counts::never) {
            outputs.scalar = energy_.quantity(true);
        }
        for (const Global& total : totals_) {
            outputs.components.push_back(total.quantity(true));
        }
        return outputs;
    }

protected:
    void report_total(const AtomView& atoms, const Vector& force) const {
        for (int axis = 0; axis < 3; ++axis) {
            atoms.report(totals_[axis], force[axis]);
        }
    }

    Global energy_;
    std::vector<Global> totals_;
};

}  // namespace brisk::lammps

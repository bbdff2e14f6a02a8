#pragma once

#include <map>
#include <vector>

#include "model/step_program.h"

namespace brisk {

/// Of a noise variable it is that of the pass that reads it, so atoms stand in.
Pass::Scope scope_of(Variable variable);

/// Adds a global variable or a column to the program.
Variable add_variable(StepProgram& program, Pass::Scope scope);

/// Sequential code with no forces or holds in between. Its expressions read the variables as they are at its start, and
/// the targets of its sums.
struct Stretch {
    struct Sum {
        Variable target;
        Pass::Scope over;
        Expression value;  ///< It reads no later sum.
        bool outlasts;     ///< Otherwise it is dropped if the stretch does not read it.
    };

    std::map<Variable, std::vector<Expression>> writes;  ///< The values that each variable takes, in order.
    std::vector<Sum> sums;
    std::map<Variable, Pass::Scope> noise_scopes;
    std::int64_t interval = 1;
};

/// As few passes as the stretch's sums allow. What they hand on to each other is added to the program's variables.
std::vector<Pass> schedule(const Stretch& stretch, StepProgram& program);

}  // namespace brisk

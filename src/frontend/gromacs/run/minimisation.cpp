#include "frontend/gromacs/run/job.h"

namespace brisk::gromacs {

void run_minimisation(const Job& /*job*/) { throw Error("energy minimisation is not supported"); }

}  // namespace brisk::gromacs

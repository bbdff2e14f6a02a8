// The library's classes as they are. The package's Python files check arrays, and give the names that users see.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <optional>

#include "base/error.h"
#include "brisk/brisk.h"

namespace nb = nanobind;

namespace brisk {
namespace {

using Rows = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
template <class T>
using Values = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Vectors vectors_of(const Rows& rows) { return {reinterpret_cast<const Vector*>(rows.data()), rows.shape(0)}; }

Cell cell_of(const Rows& edges, const std::array<bool, 3>& periodic) {
    const Vectors given = vectors_of(edges);
    if (given.size() != 3) {
        throw Error("a cell has three vectors");
    }
    return {{given[0], given[1], given[2]}, periodic};
}

/// An array over memory that lives as long as `owner`.
template <class T>
nb::object array_over(std::span<T> values, const std::shared_ptr<void>& owner) {
    const nb::capsule keeper(new std::shared_ptr<void>(owner),
                             [](void* kept) noexcept { delete static_cast<std::shared_ptr<void>*>(kept); });
    if constexpr (std::is_arithmetic_v<T>) {
        return nb::cast(nb::ndarray<nb::numpy, T>(values.data(), {values.size()}, keeper));
    } else {
        return nb::cast(nb::ndarray<nb::numpy, typename T::value_type>(values.data(), {values.size(), 3}, keeper));
    }
}

template <class T>
nb::object array_of(std::vector<T> values) {
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    return array_over(std::span{*owner}, owner);
}

template <class Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

/// Python's signal handlers get their turn between batches, and what they raise follows once the step is whole.
template <class Work>
void interruptibly(Dynamics& dynamics, const Work& work) {
    const auto raised = std::make_shared<std::optional<nb::python_error>>();
    dynamics.watch_for_interrupts([raised] {
        const nb::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) {
            raised->emplace();
        }
        return raised->has_value();
    });
    without_gil(work);
    if (*raised) {
        throw *std::exchange(*raised, std::nullopt);
    }
}

nb::tuple neighbours_of(const Rows& positions, const Rows& edges, const std::array<bool, 3>& periodic, double cutoff,
                        bool is_half, const std::array<bool, 3>& wanted, int threads) {
    const Neighbours pairs = without_gil([&] {
        return find_neighbours(vectors_of(positions), cell_of(edges, periodic), cutoff,
                               {is_half, wanted[0], wanted[1], wanted[2], threads});
    });
    const auto array = [&](auto column) { return array_over(column, pairs.storage); };
    return nb::make_tuple(array(pairs.first), array(pairs.second), array(pairs.shifts), array(pairs.distances),
                          array(pairs.vectors));
}

void bind_forces(nb::module_& module) {
    nb::class_<ForceCalculator>(module, "ForceCalculator")
        .def("__init__",
             [](ForceCalculator* self, const std::string& commands, const std::string& units,
                const Values<std::int32_t>& types, const Values<double>& charges, int type_count,
                const Options& options) {
                 new (self) ForceCalculator({commands,
                                             units,
                                             {types.data(), types.data() + types.size()},
                                             {charges.data(), charges.data() + charges.size()},
                                             type_count},
                                            options);
             })
        .def("compute", [](ForceCalculator& self, const Rows& positions, const Rows& edges,
                           const std::array<bool, 3>& periodic, bool wants_atom_energies) {
            ForceResult result = without_gil(
                [&] { return self.compute(vectors_of(positions), cell_of(edges, periodic), wants_atom_energies); });
            return nb::make_tuple(result.energy, array_of(std::move(result.forces)),
                                  array_of(std::vector(result.virial.begin(), result.virial.end())),
                                  wants_atom_energies ? array_of(std::move(result.atom_energies)) : nb::none());
        });
}

void bind_dynamics(nb::module_& module) {
    using Released = nb::call_guard<nb::gil_scoped_release>;
    nb::class_<Dynamics>(module, "Dynamics")
        .def_static("lammps", &Dynamics::lammps)
        .def_static("gromacs", &Dynamics::gromacs, Released())
        .def("execute",
             [](Dynamics& self, const std::string& text) { interruptibly(self, [&] { self.execute(text); }); })
        .def("execute_file",
             [](Dynamics& self, const std::string& path) { interruptibly(self, [&] { self.execute_file(path); }); })
        .def("run",
             [](Dynamics& self, std::int64_t steps, std::int64_t interval, const std::function<bool()>& callback) {
                 interruptibly(self, [&] { self.run(steps, interval, callback); });
             })
        .def("step", &Dynamics::step)
        .def("edges", [](const Dynamics& self) { return self.cell().vectors; })
        .def("periodic", [](const Dynamics& self) { return self.cell().periodic; })
        .def("origin", &Dynamics::origin)
        .def("ids", [](const Dynamics& self) { return array_of(self.ids()); })
        .def("positions",
             [](const Dynamics& self, bool is_unwrapped) { return array_of(self.positions(is_unwrapped)); })
        .def("velocities", [](const Dynamics& self) { return array_of(self.velocities()); })
        .def("forces", [](Dynamics& self) { return array_of(without_gil([&] { return self.forces(); })); })
        .def("set_positions", [](Dynamics& self, const Rows& rows) { self.set_positions(vectors_of(rows)); })
        .def("set_velocities", [](Dynamics& self, const Rows& rows) { self.set_velocities(vectors_of(rows)); })
        .def("evaluate", &Dynamics::evaluate, Released())
        .def("clear_thermo", &Dynamics::clear_thermo)
        .def("thermo", [](const Dynamics& self) {
            nb::dict table;
            for (const auto& [heading, column] : self.thermo()) {
                table[heading.c_str()] = array_of(column);
            }
            return table;
        });
}

}  // namespace
}  // namespace brisk

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
    const nb::exception<brisk::Error> error(module, "Error", PyExc_RuntimeError);
    module.def("version", &brisk::version);
    nb::class_<brisk::Options>(module, "Options")
        .def("__init__", [](brisk::Options* self, const std::string& backend, const std::string& precision, int device,
                            int threads, bool reproducible) {
            new (self) brisk::Options{backend, precision, device, threads, reproducible};
        });
    module.def("find_neighbours", &brisk::neighbours_of);
    brisk::bind_forces(module);
    brisk::bind_dynamics(module);
}

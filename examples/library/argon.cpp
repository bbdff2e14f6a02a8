// Melts argon, and then looks at the liquid with the library's other two levels.

#include <brisk/brisk.h>

#include <exception>
#include <iostream>

int main() try {
    const std::string argon = "pair_style lj/cut 8.5\npair_coeff * * 0.0103 3.405\n";
    brisk::Dynamics melt = brisk::Dynamics::lammps();
    melt.execute(R"(
        units metal
        lattice fcc 5.8
        region box block 0 5 0 5 0 5
        create_box 1 box
        create_atoms 1 box
        mass 1 39.948
        velocity all create 200 1
        timestep 0.01
        fix bath all nvt temp 90 90 1
    )" + argon);
    melt.run(1000, 250, [&] {
        std::cout << "step " << melt.step() << ": " << melt.evaluate("temp") << " K\n";
        return true;
    });

    const std::vector<brisk::Vector> positions = melt.positions();
    const auto atoms = static_cast<double>(positions.size());
    const brisk::Neighbours shell = brisk::find_neighbours(positions, melt.cell(), 5.3);
    std::cout << "Nearest neighbours: " << static_cast<double>(shell.first.size()) / atoms << '\n';

    brisk::ForceCalculator calculator({.commands = argon, .types = std::vector(positions.size(), 1)});
    std::cout << "Energy of an atom: " << calculator.compute(positions, melt.cell()).energy / atoms << " eV\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

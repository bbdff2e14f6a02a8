# An empty box for the molecules of bent.mol.
clear
atom_style full
atom_modify sort 0 0 map yes
region box block 0 9 0 9 0 9
create_box 2 box bond/types 2 angle/types 1 extra/bond/per/atom 9 extra/angle/per/atom 9 extra/special/per/atom 60
labelmap atom 1 head 2 tail
labelmap bond 1 stiff 2 soft
labelmap angle 1 bend
molecule bent bent.mol
mass head 1
mass tail 2
pair_style lj/cut/coul/cut 3
pair_coeff head head 1 0.7
pair_coeff tail tail 0.5 0.8
bond_style harmonic
bond_coeff stiff 100 1.1
bond_coeff soft 10 0.9
angle_style harmonic
angle_coeff bend 5 110

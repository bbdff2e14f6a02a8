units real
atom_style angle
atom_modify sort 0 0
read_data clusters.data
pair_style lj/cut 6
pair_coeff 1 1 0.15 2.6
pair_coeff 2 2 0.02 1.3
pair_coeff 3 3 0.1 2.7
bond_style harmonic
bond_coeff 1 400 1
bond_coeff 2 300 1.2
angle_style harmonic
angle_coeff * 50 109.5
neigh_modify every 1 delay 0 check no
group some molecule 1:6
group rest subtract all some
velocity all create 300 87

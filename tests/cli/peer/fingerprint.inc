# Prints sums that change if any atom's ID, type, position or velocity does.
variable weighted_x atom sin(id)*type*(x+2*y+3*z)
variable weighted_v atom cos(id)*(vx+2*vy+3*vz)
compute fingerprint all reduce sum v_weighted_x v_weighted_v
thermo_style custom atoms c_fingerprint[*] temp vol
thermo_modify norm no
run 0
thermo_style one
uncompute fingerprint

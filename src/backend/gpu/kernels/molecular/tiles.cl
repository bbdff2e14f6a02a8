// Instances of forms on listed atoms come in tiles, a team for each, so that a warp does not diverge.

enum { longest_chain = 5 };

#define tile_number() (global_id() / team_size)
#define tile_word(tile, row) tile_words[(tile).first_word + (row)*team_size + local_id() % team_size]
#define has_instance(tile) (local_id() % team_size < (tile).count)

FUNCTION void add_force(CONTEXT, uint slot, Real3 force) { add_force_vector(forces + slot, force); }

// An arena holds all the memory of one parse, up to a limit, and gives it back at once.
#include <stddef.h>

// Blocks of up to FW_SMALL bytes are cut from larger ones, in steps of FW_STEP.
enum { FW_STEP = 8, FW_SMALL = 512 };

// The zero value with a limit is an empty arena.
typedef struct {
	size_t used, limit;
	struct fw_large *large; // every block from malloc
	char *uncut;
	size_t uncut_size;
	void *freed[FW_SMALL / FW_STEP + 1]; // a list of free small blocks for each size
} fw_arena;

// These two return NULL past the limit, and leave the arena as it was. Blocks are aligned to FW_STEP.
void *fw_arena_take(fw_arena *, size_t size);
void *fw_arena_resize(fw_arena *, void *block, size_t size);

void fw_arena_give_back(fw_arena *, void *block);

// Frees every block.
void fw_arena_close(fw_arena *);

//go:build cgo

#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Every block has its size in the eight bytes before it. A large one has its links before those.
typedef struct fw_large {
	struct fw_large *previous, *next;
	uint64_t size;
} fw_large;

enum { CHUNK = 64 << 10 };

static size_t size_of(void *block) { return ((uint64_t *)block)[-1]; }

static void *take_large(fw_arena *arena, size_t size) {
	fw_large *header = size <= arena->limit - arena->used ? malloc(sizeof *header + size) : NULL;
	if (header == NULL) {
		return NULL;
	}
	*header = (fw_large){.next = arena->large, .size = size};
	if (header->next != NULL) {
		header->next->previous = header;
	}
	arena->large = header;
	arena->used += size;
	return header + 1;
}

static void give_back_large(fw_arena *arena, fw_large *header) {
	if (header->previous != NULL) {
		header->previous->next = header->next;
	} else {
		arena->large = header->next;
	}
	if (header->next != NULL) {
		header->next->previous = header->previous;
	}
	arena->used -= header->size;
	free(header);
}

void *fw_arena_take(fw_arena *arena, size_t size) {
	if (size > FW_SMALL) {
		return take_large(arena, size);
	}
	size_t steps = size == 0 ? 1 : (size + FW_STEP - 1) / FW_STEP;
	void **reused = arena->freed[steps];
	if (reused != NULL) {
		arena->freed[steps] = *reused;
		return reused;
	}
	size_t needed = sizeof(uint64_t) + steps * FW_STEP;
	if (arena->uncut_size < needed) {
		char *chunk = take_large(arena, CHUNK);
		if (chunk == NULL) {
			return NULL;
		}
		arena->uncut = chunk;
		arena->uncut_size = CHUNK;
	}
	uint64_t *header = (uint64_t *)arena->uncut;
	*header = steps * FW_STEP;
	arena->uncut += needed;
	arena->uncut_size -= needed;
	return header + 1;
}

void fw_arena_give_back(fw_arena *arena, void *block) {
	if (block == NULL) {
		return;
	}
	if (size_of(block) > FW_SMALL) {
		give_back_large(arena, (fw_large *)block - 1);
		return;
	}
	void **list = &arena->freed[size_of(block) / FW_STEP];
	*(void **)block = *list;
	*list = block;
}

void *fw_arena_resize(fw_arena *arena, void *block, size_t size) {
	if (block != NULL && size <= size_of(block)) {
		return block;
	}
	// Some arrays grow by one element at a time, and should not be copied each time.
	void *larger = fw_arena_take(arena, size > FW_SMALL ? size + size / 4 : size);
	if (larger != NULL && block != NULL) {
		memcpy(larger, block, size_of(block));
		fw_arena_give_back(arena, block);
	}
	return larger;
}

void fw_arena_close(fw_arena *arena) {
	while (arena->large != NULL) {
		give_back_large(arena, arena->large);
	}
}

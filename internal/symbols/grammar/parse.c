//go:build cgo

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "arena.h"
#include "parse.h"
#include "sitter.h"

// A parse under way.
typedef struct {
	const char *text;
	uint32_t length;
	uint32_t *stop;
	fw_arena arena;
	// Where give_up returns to, and why it did.
	jmp_buf way_out;
	int status;
	// The grammar as it was given, and the copy of it that is used.
	const ts_grammar *grammar;
	ts_grammar guarded;
	// The grammar's scanner, which has memory outside the arena.
	void *scanner;
	fw_record *records;
} job;

// Allocators and scanners take no argument of ours. A parse stays on the thread on which it began.
static _Thread_local job *current;

// Leaves tree-sitter from wherever it is. That is safe since it holds no lock, no Go code is on the stack
// in between, and its memory is in the arena.
static _Noreturn void give_up(int status) {
	current->status = status;
	longjmp(current->way_out, 1);
}

static bool is_stopped(void) { return __atomic_load_n(current->stop, __ATOMIC_RELAXED); }

// Tree-sitter asks whether to stop only between steps, and has no limit on memory. On a text that is
// ambiguous all the way down, such as Java's "a<a<a<...", a single step can take minutes and gigabytes.
// Such a step allocates all the time, so this is where the limits are kept.
static void *checked(void *block) {
	if (block == NULL) {
		give_up(FW_TOO_COMPLEX);
	}
	if (is_stopped()) {
		give_up(FW_STOPPED);
	}
	return block;
}

// Outside our parses these are the C library's, for a program that uses tree-sitter itself.
static void *allocate(size_t size) { return current ? checked(fw_arena_take(&current->arena, size)) : malloc(size); }

static void *allocate_zeroed(size_t count, size_t size) {
	return current ? memset(allocate(count * size), 0, count * size) : calloc(count, size);
}

static void *reallocate(void *block, size_t size) {
	return current ? checked(fw_arena_resize(&current->arena, block, size)) : realloc(block, size);
}

static void release(void *block) {
	if (current) {
		fw_arena_give_back(&current->arena, block);
	} else {
		free(block);
	}
}

void fw_set_allocator(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

static const char *read_text(void *payload, uint32_t offset, ts_point at, uint32_t *length) {
	(void)at;
	job *j = payload;
	*length = offset < j->length ? j->length - offset : 0;
	return *length > 0 ? j->text + offset : "";
}

static bool should_stop(ts_progress *progress) {
	(void)progress;
	return is_stopped();
}

// After each token, a grammar's scanner saves what is open: Python's levels of indentation, Ruby's
// here-documents. Some scanners write a little past tree-sitter's buffer of 1,024 bytes, or keep a length
// in one byte, and then an assertion ends the process. So they write to a roomier buffer, and a state that
// one byte cannot measure ends the parse. That allows 126 levels in Python, whose own limit is 100.
static unsigned save_small_state(void *scanner, char *buffer) {
	char roomy[2048];
	unsigned length = current->grammar->save_state(scanner, roomy);
	if (length > UINT8_MAX) {
		give_up(FW_TOO_COMPLEX);
	}
	memcpy(buffer, roomy, length);
	return length;
}

static void *create_scanner(void) {
	current->scanner = current->grammar->create_scanner();
	return current->scanner;
}

static void destroy_scanner(void *scanner) {
	current->grammar->destroy_scanner(scanner);
	current->scanner = NULL;
}

// Returns the grammar to parse with: a copy that calls the three functions above, if its format is known.
static const ts_grammar *guard(job *j) {
	uint32_t version = j->grammar->version;
	if ((version != 14 && version != 15) || j->grammar->create_scanner == NULL) {
		return j->grammar;
	}
	memcpy(&j->guarded, j->grammar, version == 14 ? offsetof(ts_grammar, since_15) : sizeof j->guarded);
	j->guarded.create_scanner = create_scanner;
	j->guarded.destroy_scanner = destroy_scanner;
	j->guarded.save_state = save_small_state;
	return &j->guarded;
}

static fw_record record_at(const ts_cursor *cursor, uint32_t parent, uint32_t limit) {
	ts_node node = ts_tree_cursor_current_node(cursor);
	uint32_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
	return (fw_record){
		.start = start < limit ? start : limit,
		.end = end < limit ? end : limit,
		.parent = parent,
		.kind = ts_node_symbol(node),
		.field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
		.flags = (ts_node_is_named(node) ? FW_NAMED : 0) | (ts_node_is_missing(node) ? FW_MISSING : 0) |
			(ts_node_is_error(node) ? FW_ERROR : 0) | (ts_node_has_error(node) ? FW_HOLDS_ERROR : 0),
	};
}

// Copies the tree at the cursor into j->records, without recursion, and returns the number of its nodes.
static uint32_t flatten(job *j, ts_cursor *cursor, uint32_t max_depth) {
	uint32_t room = ts_node_descendant_count(ts_tree_cursor_current_node(cursor));
	fw_record *records = malloc(room * sizeof *records);
	j->records = records;
	uint32_t count = 0, parent = 0, depth = 0;
	while (records != NULL && count < room && depth <= max_depth) {
		uint32_t index = count++;
		records[index] = record_at(cursor, parent, j->length - 1);
		if (ts_tree_cursor_goto_first_child(cursor)) {
			parent = index;
			depth++;
			continue;
		}
		// This node is complete, and so is each ancestor whose last descendant it is.
		records[index].after = count;
		while (!ts_tree_cursor_goto_next_sibling(cursor)) {
			if (!ts_tree_cursor_goto_parent(cursor)) {
				return count;
			}
			records[parent].after = count;
			parent = records[parent].parent;
			depth--;
		}
	}
	give_up(FW_TOO_COMPLEX);
}

// Returns the number of records, or 0 with the reason in j->status.
static __attribute__((noinline)) uint32_t run(job *j, uint32_t max_depth) {
	if (setjmp(j->way_out) != 0) {
		return 0;
	}
	void *parser = ts_parser_new();
	if (!ts_parser_set_language(parser, guard(j))) {
		give_up(FW_WRONG_VERSION);
	}
	void *tree = ts_parser_parse_with_options(parser, NULL, (ts_input){.payload = j, .read = read_text},
		(ts_options){.should_stop = should_stop});
	if (tree == NULL) {
		give_up(FW_STOPPED);
	}
	ts_cursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
	uint32_t count = flatten(j, &cursor, max_depth);
	// Closing the arena frees these, unless the program has since set an allocator of its own.
	if (j->arena.used == 0) {
		ts_tree_cursor_delete(&cursor);
		ts_tree_delete(tree);
		ts_parser_delete(parser);
	}
	return count;
}

fw_result fw_parse(const void *grammar, const char *text, uint32_t length, fw_limits limits, uint32_t *stop) {
	job j = {.text = text, .length = length, .stop = stop, .grammar = grammar, .arena = {.limit = limits.memory}};
	current = &j;
	uint32_t count = run(&j, limits.depth);
	if (j.scanner != NULL) {
		destroy_scanner(j.scanner);
	}
	current = NULL;
	size_t used = j.arena.used;
	fw_arena_close(&j.arena);
#ifdef __GLIBC__
	// It would keep that much for each thread that has parsed.
	if (used > 16 << 20) {
		malloc_trim(0);
	}
#else
	(void)used;
#endif
	return (fw_result){.status = j.status, .count = count, .records = j.records};
}

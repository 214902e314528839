//go:build cgo

#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "parse.h"
#include "sitter.h"

// A parse under way.
typedef struct {
	const char *text;
	uint32_t length;
	uint32_t *stop;
	ts_save_state save_state; // the grammar's own
	bool state_too_large;
} job;

// A scanner's functions take no argument of ours. A parse stays on the thread on which it began.
static _Thread_local job *current;

void fw_use_malloc(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

static const char *read_text(void *payload, uint32_t offset, ts_point at, uint32_t *length) {
	(void)at;
	job *j = payload;
	*length = offset < j->length ? j->length - offset : 0;
	return *length > 0 ? j->text + offset : "";
}

static bool should_stop(ts_progress *progress) {
	job *j = progress->payload;
	return j->state_too_large || __atomic_load_n(j->stop, __ATOMIC_RELAXED);
}

// After each token, a grammar's scanner saves what is open: Python's levels of indentation, Ruby's
// here-documents. Some scanners write a little past tree-sitter's buffer of 1,024 bytes, or keep a length
// in one byte, and then an assertion ends the process. So they write to a roomier buffer, and a state that
// one byte cannot measure ends the parse. That allows 126 levels in Python, whose own limit is 100.
static unsigned save_small_state(void *scanner, char *buffer) {
	char roomy[2048];
	unsigned length = current->save_state(scanner, roomy);
	if (length > UINT8_MAX) {
		current->state_too_large = true;
		return 0;
	}
	memcpy(buffer, roomy, length);
	return length;
}

// Returns the grammar to parse with: a copy in *room that calls save_small_state, if its format is known.
static const ts_grammar *guarded(const ts_grammar *grammar, ts_grammar *room, job *j) {
	if (grammar->version != 14 && grammar->version != 15) {
		return grammar;
	}
	memcpy(room, grammar, grammar->version == 14 ? offsetof(ts_grammar, since_15) : sizeof *room);
	j->save_state = room->save_state;
	room->save_state = save_small_state;
	return room;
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

// Copies the tree at the cursor into an array, without recursion. No offset exceeds limit.
static fw_result flatten(ts_cursor *cursor, uint32_t limit, uint32_t max_depth) {
	uint32_t room = ts_node_descendant_count(ts_tree_cursor_current_node(cursor));
	fw_result result = {.records = malloc(room * sizeof(fw_record))};
	uint32_t parent = 0, depth = 0;
	while (result.records != NULL && result.count < room) {
		uint32_t index = result.count++;
		result.records[index] = record_at(cursor, parent, limit);
		if (ts_tree_cursor_goto_first_child(cursor)) {
			parent = index;
			depth++;
			if (depth > max_depth) {
				result.status = FW_TOO_DEEP;
				return result;
			}
			continue;
		}
		// This node is complete, and so is each ancestor whose last descendant it is.
		result.records[index].after = result.count;
		while (!ts_tree_cursor_goto_next_sibling(cursor)) {
			if (!ts_tree_cursor_goto_parent(cursor)) {
				return result;
			}
			result.records[parent].after = result.count;
			parent = result.records[parent].parent;
			depth--;
		}
	}
	result.status = FW_NO_MEMORY;
	return result;
}

fw_result fw_parse(const void *grammar, const char *text, uint32_t length, uint32_t max_depth, uint32_t *stop) {
	job j = {.text = text, .length = length, .stop = stop};
	ts_grammar room = {0};
	void *parser = ts_parser_new();
	if (!ts_parser_set_language(parser, guarded(grammar, &room, &j))) {
		ts_parser_delete(parser);
		return (fw_result){.status = FW_WRONG_VERSION};
	}
	current = &j;
	void *tree = ts_parser_parse_with_options(parser, NULL, (ts_input){.payload = &j, .read = read_text},
		(ts_options){.payload = &j, .should_stop = should_stop});
	ts_parser_delete(parser);
	current = NULL;

	fw_result result = {.status = j.state_too_large ? FW_TOO_DEEP : FW_STOPPED};
	if (tree != NULL && !j.state_too_large) {
		ts_cursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
		result = flatten(&cursor, length - 1, max_depth);
		ts_tree_cursor_delete(&cursor);
	}
	ts_tree_delete(tree);
#ifdef __GLIBC__
	// A tree takes tens of times the size of its text, and glibc would keep that for each thread.
	if (length > 64 << 10) {
		malloc_trim(0);
	}
#endif
	return result;
}

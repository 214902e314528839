// The part of tree-sitter's C interface that parse.c uses. The module go-tree-sitter compiles and links
// the library, but cgo cannot include a header from another module. A test compares the trees that come
// through these declarations with those of the module's own bindings.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint32_t row, column; } ts_point;
typedef struct { uint32_t context[4]; const void *id, *tree; } ts_node;
typedef struct { const void *tree, *id; uint32_t context[3]; } ts_cursor;

typedef struct {
	void *payload;
	const char *(*read)(void *payload, uint32_t offset, ts_point at, uint32_t *length);
	int encoding; // 0 is UTF-8
	void *decode;
} ts_input;

typedef struct { void *payload; uint32_t offset; bool has_error; } ts_progress;
typedef struct { void *payload; bool (*should_stop)(ts_progress *); } ts_options;

// A grammar, in versions 14 and 15 of the format that generated parsers are compiled to.
// Only the fields that parse.c uses are told apart.
typedef struct {
	uint32_t version, counts[8];
	uint16_t longest_alias_sequence;
	const void *tables[13], *lexers[2];
	uint16_t keyword_token;
	const void *scanner_tables[2];
	void *(*create_scanner)(void);
	void (*destroy_scanner)(void *scanner);
	const void *scan;
	unsigned (*save_state)(void *scanner, char *buffer);
	const void *load_state, *primary_states;
	struct {
		const void *name, *reserved_words;
		uint16_t most_reserved_words;
		uint32_t supertypes;
		const void *supertype_tables[3];
		uint8_t release[3];
	} since_15;
} ts_grammar;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

void *ts_parser_new(void);
bool ts_parser_set_language(void *parser, const ts_grammar *);
void *ts_parser_parse_with_options(void *parser, const void *old_tree, ts_input, ts_options);
void ts_parser_delete(void *parser);

ts_node ts_tree_root_node(const void *tree);
void ts_tree_delete(void *tree);

ts_cursor ts_tree_cursor_new(ts_node);
ts_node ts_tree_cursor_current_node(const ts_cursor *);
uint16_t ts_tree_cursor_current_field_id(const ts_cursor *);
bool ts_tree_cursor_goto_first_child(ts_cursor *);
bool ts_tree_cursor_goto_next_sibling(ts_cursor *);
bool ts_tree_cursor_goto_parent(ts_cursor *);
void ts_tree_cursor_delete(ts_cursor *);

uint16_t ts_node_symbol(ts_node);
uint32_t ts_node_start_byte(ts_node);
uint32_t ts_node_end_byte(ts_node);
uint32_t ts_node_descendant_count(ts_node);
bool ts_node_is_named(ts_node);
bool ts_node_is_missing(ts_node);
bool ts_node_is_error(ts_node);
bool ts_node_has_error(ts_node);

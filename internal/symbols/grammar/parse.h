// What Go calls. See parse_cgo.go.
#include <stdint.h>

// A node. Its layout and flags are those of the type record in tree.go.
typedef struct {
	uint32_t start, end, parent, after;
	uint16_t kind;
	uint8_t field, flags;
} fw_record;

enum { FW_NAMED = 1, FW_MISSING = 2, FW_ERROR = 4, FW_HOLDS_ERROR = 8 };

enum { FW_OK, FW_STOPPED, FW_TOO_COMPLEX, FW_WRONG_VERSION };

typedef struct {
	int status;
	uint32_t count;
	fw_record *records; // for the caller to free, whatever the status
} fw_result;

// The levels of the tree, and the bytes that making it may take.
typedef struct { uint32_t depth, memory; } fw_limits;

// Parses text, whose last byte is a line break that the offsets of the result leave out.
// It gives up when another thread sets *stop.
fw_result fw_parse(const void *grammar, const char *text, uint32_t length, fw_limits limits, uint32_t *stop);

void fw_set_allocator(void);

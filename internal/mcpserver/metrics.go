package mcpserver

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/tools"
)

// timeBounds are the upper bounds of the buckets for the time of a call, in seconds.
var timeBounds = [...]float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60}

// metrics counts calls. Every label comes from a fixed set of ours, never from a client.
//
// It writes Prometheus's text format itself: linking the client library costs each start about 2 ms and 2 MB.
type metrics struct {
	mu       sync.Mutex
	byTool   map[string]*toolMetrics
	byTier   map[string]int
	byStatus map[int]int // of the HTTP requests that were refused
}

type toolMetrics struct {
	calls  int
	errors map[fault.Code]int
	within [len(timeBounds)]int
	time   time.Duration
}

// lock makes the maps too, so that a server that is never called has none.
func (m *metrics) lock() {
	m.mu.Lock()
	if m.byTool == nil {
		m.byTool, m.byTier, m.byStatus = map[string]*toolMetrics{}, map[string]int{}, map[int]int{}
	}
}

func (m *metrics) of(tool string) *toolMetrics {
	if m.byTool[tool] == nil {
		m.byTool[tool] = &toolMetrics{errors: map[fault.Code]int{}}
	}
	return m.byTool[tool]
}

func (m *metrics) record(tool string, reply tools.Reply, took time.Duration) {
	m.lock()
	defer m.mu.Unlock()
	t := m.of(tool)
	t.calls++
	t.time += took
	for i, bound := range timeBounds {
		if took.Seconds() <= bound {
			t.within[i]++
		}
	}
	if reply.Code != "" {
		t.errors[reply.Code]++
	} else if reply.Tier != "" {
		m.byTier[reply.Tier]++
	}
}

func (m *metrics) refused(status int) {
	m.lock()
	defer m.mu.Unlock()
	m.byStatus[status]++
}

func (s *Server) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	fmt.Fprint(w, s.metricsText())
}

// metricsText has a series for each tool and tier from the start, so that the first call shows as a rise.
func (s *Server) metricsText() string {
	var out strings.Builder
	var family string
	begin := func(name, kind, help string) {
		family = "filewright_" + name
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %s %s\n", family, help, family, kind)
	}
	sample := func(format string, args ...any) { fmt.Fprintf(&out, family+format+"\n", args...) }
	m, offered := &s.metrics, s.config.Tools.Offered
	m.lock()
	defer m.mu.Unlock()

	begin("build_info", "gauge", "Always 1, with the version as a label.")
	sample("{version=%q} 1", s.config.Version)
	begin("tool_calls_running", "gauge", "Tool calls under way.")
	sample(" %d", len(s.running))
	begin("tool_calls_total", "counter", "Tool calls that have ended, failed ones included.")
	for _, tool := range offered {
		sample("{tool=%q} %d", tool.Name, m.of(tool.Name).calls)
	}
	begin("tool_errors_total", "counter", "Tool calls that failed, by error code.")
	for _, tool := range offered {
		counts := m.of(tool.Name).errors
		for _, code := range slices.Sorted(maps.Keys(counts)) {
			sample("{tool=%q,code=%q} %d", tool.Name, code, counts[code])
		}
	}
	begin("tool_duration_seconds", "histogram", "Time from the start of a tool call to its reply.")
	for _, tool := range offered {
		t := m.of(tool.Name)
		for i, bound := range timeBounds {
			sample(`_bucket{tool=%q,le="%g"} %d`, tool.Name, bound, t.within[i])
		}
		sample(`_bucket{tool=%q,le="+Inf"} %d`, tool.Name, t.calls)
		sample("_sum{tool=%q} %g", tool.Name, t.time.Seconds())
		sample("_count{tool=%q} %d", tool.Name, t.calls)
	}
	begin("edits_total", "counter", "Calls that placed edits, by the loosest tier of matching that they needed.")
	for _, tier := range match.Tiers() {
		sample("{tier=%q} %d", tier, m.byTier[tier])
	}
	begin("http_refusals_total", "counter", "HTTP requests that a guard refused, by status.")
	for _, status := range slices.Sorted(maps.Keys(m.byStatus)) {
		sample(`{status="%d"} %d`, status, m.byStatus[status])
	}
	return out.String()
}

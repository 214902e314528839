package access

import "testing"

// This test opens no socket.
func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for address, host := range map[string]string{
		"8080": "127.0.0.1", ":8080": "127.0.0.1", "LocalHost:1": "127.0.0.1", "[::1]:1": "::1",
		"0.0.0.0:1": "", "[::]:1": "", "192.0.2.1:1": "", "localhost.example:1": "", "localhost": "", "65536": "", "http://127.0.0.1:1": "",
	} {
		if policy, err := New(address, " ", nil); err == nil && policy.host != host || err != nil && host != "" {
			t.Errorf("%s: got %+v, %v", address, policy, err)
		}
	}
	open, err := New("0.0.0.0:1", "token", nil)
	if err != nil || !open.KnowsHost("192.0.2.1:1") || open.KnowsHost("foreign.example:1") || open.KnowsOrigin("http://192.0.2.1:1", "192.0.2.1:1") {
		t.Errorf("got %+v, %v", open, err)
	}
	for _, origin := range []string{"*", "app.example", "https://*.example", "null"} {
		if _, err := New("1", "", []string{origin}); err == nil {
			t.Errorf("%s is taken for an origin", origin)
		}
	}
}

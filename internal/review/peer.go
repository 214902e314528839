package review

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// isFromThisUser reports whether Linux lists the socket at the other end of a request as this user's.
func isFromThisUser(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	own, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if err != nil || !isTCP {
		return false
	}
	for _, name := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(name) // a table that cannot be read vouches for nobody
		if ownerOf(string(table), peer, own.AddrPort()) == strconv.Itoa(os.Getuid()) {
			return true
		}
	}
	return false
}

// ownerOf returns the user id of the open IPv4 connection from one address to another, or "".
func ownerOf(table string, from, to netip.AddrPort) string {
	const localColumn, remoteColumn, stateColumn, userColumn, established = 1, 2, 3, 7, "01"
	for row := range strings.Lines(table) {
		columns := strings.Fields(row)
		// A socket that has been closed is listed as root's.
		isOpen := len(columns) > userColumn && columns[stateColumn] == established
		if isOpen && isListedAs(from, columns[localColumn]) && isListedAs(to, columns[remoteColumn]) {
			return columns[userColumn]
		}
	}
	return ""
}

// isListedAs compares an address with a column, which has 127.0.0.1:80 as "0100007F:0050" on a little-endian
// machine. The table for IPv6 has twelve more bytes in front.
func isListedAs(address netip.AddrPort, column string) bool {
	var listed strings.Builder
	mapped := address.Addr().As16()
	for i := 0; i < len(mapped); i += 4 {
		fmt.Fprintf(&listed, "%08X", binary.NativeEndian.Uint32(mapped[i:]))
	}
	fmt.Fprintf(&listed, ":%04X", address.Port())
	const prefixDigits = 24
	return column == listed.String() || column == listed.String()[prefixDigits:]
}

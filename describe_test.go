package filewright_test

import (
	"fmt"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestReplacedFolderListsOnlyWhatDiffers(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"from/same": "1", "from/other": "2", "to/same": "1", "to/other": "3", "to/extra": "4"})
	change, err := open(t, dir, filewright.Options{}).Copy(t.Context(), filewright.TransferRequest{Source: "from", Destination: "to", Overwrite: true})
	fixture.Must(t, err)
	got := ""
	for _, file := range change.Files {
		got += fmt.Sprintf("%s %s, ", file.Action, file.Path)
	}
	if want := "M to, D to/extra, M to/other, "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

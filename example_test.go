package filewright_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/filewright/filewright"
)

// project opens a temporary folder that holds app.ini.
func project() (w *filewright.Workspace, cleanUp func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	w, err = filewright.Open([]string{dir}, filewright.Options{StateDir: filepath.Join(dir, ".state")})
	if err != nil {
		panic(err)
	}
	_, err = w.Write(context.Background(), filewright.WriteRequest{Path: "app.ini", Content: "[inlet]\nport = 80\n[outlet]\nport = 80\n"})
	if err != nil {
		panic(err)
	}
	return w, func() {
		w.Close()
		os.RemoveAll(dir)
	}
}

func ExampleWorkspace_Edit() {
	w, cleanUp := project()
	defer cleanUp()

	req := filewright.EditRequest{Path: "app.ini", Edits: []filewright.Edit{{Old: "port = 80", New: "port = 443"}}}
	_, err := w.Edit(context.Background(), req)
	if failed, ok := errors.AsType[*filewright.EditError](err); ok {
		fmt.Println(failed.Err.Code, failed.Failures[0].Places)
		req.Edits[0].Line = failed.Failures[0].Places[1].FirstLine
	}
	change, err := w.Edit(context.Background(), req)
	if err != nil {
		panic(err)
	}
	fmt.Print(change.Diff())
	// Output:
	// ambiguous [{2 2 port = 80} {4 4 port = 80}]
	// --- a/app.ini
	// +++ b/app.ini
	// @@ -1,4 +1,4 @@
	//  [inlet]
	//  port = 80
	//  [outlet]
	// -port = 80
	// +port = 443
}

func ExampleWorkspace_Read() {
	w, cleanUp := project()
	defer cleanUp()

	page, err := w.Read(context.Background(), filewright.ReadRequest{Path: "app.ini", Tail: 2})
	if err != nil {
		panic(err)
	}
	for _, line := range page.Lines {
		fmt.Println(line.Number, line.Text)
	}
	// Output:
	// 3 [outlet]
	// 4 port = 80
}

func ExampleWorkspace_Grep() {
	w, cleanUp := project()
	defer cleanUp()

	matches, err := w.Grep(context.Background(), filewright.GrepRequest{Query: filewright.Query{Pattern: `^\[\w+]`, Globs: []string{"*.ini"}}})
	if err != nil {
		panic(err)
	}
	for _, file := range matches.Files {
		for _, line := range file.Lines {
			fmt.Printf("%s:%d:%s\n", file.Path, line.Number, line.Text)
		}
	}
	// Output:
	// app.ini:1:[inlet]
	// app.ini:3:[outlet]
}

func ExampleWorkspace_Undo() {
	w, cleanUp := project()
	defer cleanUp()

	ctx := context.Background()
	change, err := w.Patch(ctx, filewright.PatchRequest{Patch: `*** Begin Patch
*** Delete File: app.ini
*** Add File: app.toml
+port = 80
*** End Patch`})
	if err != nil {
		panic(err)
	}
	undone, err := w.Undo(ctx, filewright.UndoRequest{ID: change.ID})
	if err != nil {
		panic(err)
	}
	for _, file := range undone.Files {
		fmt.Println(file.Action, file.Path)
	}
	// Output:
	// A app.ini
	// D app.toml
}

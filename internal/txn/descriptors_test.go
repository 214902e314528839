//go:build unix

package txn_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

func TestAChangeMayHaveMoreFoldersThanDescriptors(t *testing.T) {
	const descriptors, folders = 64, 80
	tree := fixture.Tree{}
	for i := range folders {
		tree[fmt.Sprintf("top/%d/f", i)] = "old"
	}
	dir := fixture.Dir(t, tree)
	engine, ws := setUp(t, dir, fixture.Dir(t, nil))
	at := func(name string) workspace.Path { return workspace.Path{Root: ws.Roots()[0], Rel: name} }
	run := func(plan func(tx *txn.Tx) error) {
		t.Helper()
		_, err := engine.Run(t.Context(), txn.Request{Workspace: ws, Plan: plan})
		fixture.Must(t, err)
	}
	var limit syscall.Rlimit
	fixture.Must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	fixture.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: descriptors, Max: limit.Max}))
	defer func() { fixture.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // each processor has files open

	run(func(tx *txn.Tx) error {
		for name := range tree {
			tree[name] = "new"
			if _, err := tx.Write(at(name), "new"); err != nil {
				return err
			}
		}
		return nil
	})
	fixture.Expect(t, dir, tree)
	run(func(tx *txn.Tx) error {
		top, err := tx.Existing(at("top"))
		fixture.Must(t, err)
		return tx.Move(top, at("moved"))
	})
	run(func(tx *txn.Tx) error {
		top, err := tx.Existing(at("moved"))
		fixture.Must(t, err)
		return tx.Remove(top)
	})
	fixture.Expect(t, dir, fixture.Tree{})
}

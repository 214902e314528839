package clients

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

const receiptVersion = 1

// receipt is what Install did to one config, as far as the config itself cannot tell. Without it,
// Remove could not know whether an empty "mcpServers": {} was there before, or the file at all.
type receipt struct {
	Version int `json:"version"`
	// HadEntry is set if the person had an entry already. That is not taken out, but gets back what is in Replaced.
	HadEntry bool       `json:"hadEntry,omitempty"`
	Replaced []replaced `json:"replaced,omitempty"`
	// GivenBack is all that Remove leaves of such a receipt: the hash of the entry's command. While
	// the entry has that command, a second Remove knows that it is the person's.
	GivenBack string `json:"givenBack,omitempty"`
	// Rules are the settings that were added outside Filewright's entry.
	Rules []rule `json:"rules,omitempty"`
	// Tables were made to hold settings.
	Tables []configfile.Key `json:"tables,omitempty"`
	// EmptyHooks are the lists of hooks, and their table, that the person had with nothing in them.
	// Any other goes with its last hook.
	EmptyHooks []configfile.Key `json:"emptyHooks,omitempty"`
	// MadeFile is set if there was no file. Folders were made for it, innermost first.
	MadeFile bool     `json:"madeFile,omitempty"`
	Folders  []string `json:"folders,omitempty"`
	// Layout brings back the spacing that deleting the settings does not, as in "{ }". Its edits are for
	// the text with the hash LayoutOf, so they are dropped once the rest of the config has changed.
	Layout   []layoutEdit `json:"layout,omitempty"`
	LayoutOf string       `json:"layoutOf,omitempty"`
}

type rule struct {
	Key   configfile.Key `json:"key"`
	Value string         `json:"value"`
}

// replaced is a setting in the person's own entry that Install wrote.
type replaced struct {
	Key configfile.Key `json:"key"`
	// Was is the value as it was written, or empty if there was none.
	Was string `json:"was,omitempty"`
}

type layoutEdit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  []byte `json:"text"`
}

func hashOf(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

func hashOfCommand(entry configfile.Value) string { return hashOf(fmt.Sprintf("%q", commandIn(entry))) }

// receiptFor describes settings that are added to a config.
func receiptFor(settings []setting, entry configfile.Key, before configfile.Value) receipt {
	r := receipt{Version: receiptVersion}
	for _, s := range settings {
		key := entry
		if !s.key.Within(entry) {
			key = s.key
			r.Rules = append(r.Rules, rule{key, s.value.Text()})
		}
		for table := key.Parent(); len(table) > 0; table = table.Parent() {
			if !before.At(table...).Exists() && !r.made(table) {
				r.Tables = append(r.Tables, table)
			}
		}
	}
	return r
}

// noteReplaced records each setting within a key in which two configs differ.
func (r *receipt) noteReplaced(key configfile.Key, before, after *configfile.Document) {
	was, now := before.Root().At(key...), after.Root().At(key...)
	switch {
	case was.Equal(now):
	case now.IsTable():
		if !was.Exists() {
			r.Tables = append(r.Tables, key)
		}
		for _, name := range now.Names() {
			r.noteReplaced(key.Join(name), before, after)
		}
	default:
		r.Replaced = append(r.Replaced, replaced{key, before.Written(key)})
	}
}

func (r receipt) made(table configfile.Key) bool { return containsKey(r.Tables, table) }

// keepLayout records how to get from the text that takeOut gives to the one that it should.
func (r *receipt) keepLayout(got, want string) {
	for _, edit := range text.Diff(got, want) {
		r.Layout, r.LayoutOf = append(r.Layout, layoutEdit{edit.Start, edit.End, []byte(edit.New)}), hashOf(got)
	}
}

// takeOut returns a config without what Install put in. A rule that the person has changed is theirs, and stays.
func (r receipt) takeOut(doc configfile.Document, f file) (string, error) {
	if err := takeOutHooks(&doc, f.hooks.find, r.EmptyHooks); err != nil {
		return "", err
	}
	for _, rule := range slices.Backward(r.Rules) {
		if err := r.deleteRule(&doc, rule); err != nil {
			return "", err
		}
	}
	if err := r.revertEntry(&doc, f.entry); err != nil {
		return "", err
	}
	source := doc.Text()
	if hashOf(source) != r.LayoutOf {
		return source, nil
	}
	for _, edit := range slices.Backward(r.Layout) {
		if edit.Start < 0 || edit.Start > edit.End || edit.End > len(source) {
			return doc.Text(), nil // the receipt is damaged
		}
		source = source[:edit.Start] + string(edit.Text) + source[edit.End:]
	}
	return source, nil
}

// revertEntry deletes an entry that Install made, and gives the person's own its settings back.
func (r receipt) revertEntry(doc *configfile.Document, entry configfile.Key) error {
	if entry == nil {
		return nil
	}
	if !r.HadEntry || !doc.Root().At(entry...).Exists() {
		return r.delete(doc, entry)
	}
	for _, setting := range r.Replaced {
		var err error
		if setting.Was == "" {
			err = r.delete(doc, setting.Key)
		} else {
			err = doc.SetWritten(setting.Key, setting.Was)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r receipt) deleteRule(doc *configfile.Document, rule rule) error {
	if doc.Root().At(rule.Key...).Equal(configfile.String(rule.Value)) {
		return r.delete(doc, rule.Key)
	}
	return nil
}

// delete takes out a key, and the tables that were made for it and now hold nothing.
func (r receipt) delete(doc *configfile.Document, key configfile.Key) error {
	if !doc.Root().At(key...).Exists() {
		return nil
	}
	if err := doc.Delete(key); err != nil {
		return err
	}
	if table := key.Parent(); len(table) > 0 && r.made(table) && doc.Root().At(table...).IsEmptyTable() {
		return r.delete(doc, table)
	}
	return nil
}

// untouched is the receipt of a config whose entry is wholly the person's.
func untouched() receipt { return receipt{Version: receiptVersion, HadEntry: true} }

// receiptPath is in the default state folder, because a --state-dir that Install is given is the
// server's, and Remove is not given it.
func receiptPath(config string) string {
	return filepath.Join(filewright.DefaultStateDir(), "setup", hashOf(workspace.RealPath(config))[:32]+".json")
}

// readReceipt takes a receipt that it cannot read for a missing one.
func readReceipt(config string) (r receipt, found bool) {
	stored, err := readContent(receiptPath(config))
	if err != nil || json.Unmarshal([]byte(stored.raw), &r) != nil || r.Version != receiptVersion {
		return receipt{}, false
	}
	return r, true
}

// loadReceipt also takes a receipt that is about another entry for a missing one.
func (f file) loadReceipt(config configCopy) (receipt, bool) {
	r, found := readReceipt(config.path)
	if r.GivenBack != "" && r.GivenBack != hashOfCommand(f.entryIn(config.doc.Root())) {
		return receipt{}, false
	}
	return r, found
}

// saveReceipt stores a config's receipt, or with nil deletes it.
//
//nolint:forbidigo // a receipt is Filewright's own state, which the pipeline keeps every change out of
func saveReceipt(config string, r *receipt) error {
	path := receiptPath(config)
	if r == nil {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	raw, _ := json.Marshal(r)             // it always encodes
	return os.WriteFile(path, raw, 0o600) // one that a crash tears does not parse, and counts as missing
}

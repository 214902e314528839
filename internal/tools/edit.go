package tools

import (
	"errors"
	"fmt"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

func dryRunParam() param { return flag("dryRun", "Show the diff, write nothing") }

func editFile() *Tool {
	return &Tool{
		Name: "edit_file",
		Description: "Replace text in a file. Each oldText must fit one place: copy it from the file, with enough lines to be unique. " +
			"Slips in whitespace and indentation are forgiven, code is not. Edits run in order, all or nothing. " +
			"Line endings and encoding are kept. Returns a diff.",
		Effect: Alters,
		params: []param{
			str("path", "").must(),
			objects("edits", "",
				str("oldText", "").must(),
				str("newText", "Empty deletes").must(),
				flag("replaceAll", "Change every exact copy"),
				natural("line", "Picks among several places"),
				flag("fuzzy", "true: also forgive similar context lines. false: exact only"),
			).must(),
			dryRunParam(),
			str("expectedHash", "Refuse unless the file has this hash"),
			str("encoding", "If not detected, e.g. windows-1252"),
		},
		returns: "A unified diff of the real bytes, or `No changes made.`",
		run: func(c *call) (Reply, error) {
			req := filewright.EditRequest{Path: c.args["path"].text, DryRun: c.args["dryRun"].on, ExpectedHash: c.args["expectedHash"].text, Encoding: c.args["encoding"].text}
			for _, edit := range c.args["edits"].objects {
				req.Edits = append(req.Edits, newEdit(edit, "oldText", "newText", "replaceAll"))
			}
			change, err := c.Workspace.Edit(c.ctx, req)
			if err != nil {
				return Reply{}, err
			}
			reply := changeReply(change, req.DryRun)
			if reply.Text = noChanges; len(change.Files) > 0 {
				reply.Text = reply.diffWithin(change, c.MaxOutput, reply.room(c.MaxOutput), plainSize)
			}
			return reply, nil
		},
	}
}

// newEdit reads one edit, whose fields the two editing tools spell differently.
func newEdit(args arguments, oldName, newName, allName string) filewright.Edit {
	edit := filewright.Edit{Path: args["filepath"].text, Old: args[oldName].text, New: args[newName].text, ReplaceAll: args[allName].on, Line: args["line"].number}
	if args["fuzzy"].on {
		edit.Tolerance = filewright.ToleranceFuzzy
	} else if args.has("fuzzy") {
		edit.Tolerance = filewright.ToleranceExact
	}
	return edit
}

func multiEdit() *Tool {
	return &Tool{
		Name:        "multiedit",
		Description: "Like edit_file, but across files: one change, all or nothing. Returns JSON with the diff.",
		Effect:      Alters,
		params: []param{
			str("filepath", "For edits that name none"),
			objects("edits", "",
				str("old", "").must(), str("new", "").must(), natural("line", ""), flag("fuzzy", ""), flag("replace_all", ""), str("filepath", ""),
			).must(),
			flag("dry_run", ""),
			str("workspace_root", "Confine paths to this folder"),
		},
		returns: "JSON `{success, edits_applied, edits_failed, diff, error}`, on failure too. `error` is null or the coded message.",
		fields: []param{
			flag("success", "").must(), natural("edits_applied", "").must(), natural("edits_failed", "").must(), str("diff", "").must(),
			{name: "error", doc: "A string, or null", required: true, nullable: true},
		},
		run:    runMultiEdit,
		refuse: refuseMultiEdit,
	}
}

func multiEditJSON(applied, failed int, diff, message string) string {
	errorValue := "null"
	if message != "" {
		errorValue = quote(message)
	}
	return fmt.Sprintf(`{"success":%t,"edits_applied":%d,"edits_failed":%d,"diff":%s,"error":%s}`, message == "", applied, failed, quote(diff), errorValue)
}

// multiEditFrame bounds the JSON around the diff or the message.
const multiEditFrame = 96

func runMultiEdit(c *call) (Reply, error) {
	req := filewright.EditRequest{Path: c.args["filepath"].text, DryRun: c.args["dry_run"].on, Within: c.args["workspace_root"].text}
	for i, args := range c.args["edits"].objects {
		edit := newEdit(args, "old", "new", "replace_all")
		if edit.Path == "" && req.Path == "" {
			return Reply{}, invalid("edit %d names no file. Send filepath for the call, or in each edit.", i+1)
		}
		req.Edits = append(req.Edits, edit)
	}
	change, err := c.Workspace.Edit(c.ctx, req)
	if err != nil {
		return Reply{}, err
	}
	reply := changeReply(change, req.DryRun)
	reply.Text = multiEditJSON(len(req.Edits), 0, reply.diffWithin(change, c.MaxOutput, reply.room(c.MaxOutput)-multiEditFrame, escapedSize), "")
	return reply, nil
}

func refuseMultiEdit(c *call, err error) Reply {
	failed := 0
	if unplaced, ok := errors.AsType[*filewright.EditError](err); ok {
		failed = len(unplaced.Failed)
	}
	message := valid(fault.From(err).Error())
	if room := c.MaxOutput - multiEditFrame; escapedSize(message) > room {
		message = shorten(message, escapedPrefix(message, room-len(`\n`)))
	}
	return Reply{Text: multiEditJSON(0, failed, "", message)}
}

func applyPatch() *Tool {
	return &Tool{
		Name: "apply_patch",
		Description: "Add, change, move and delete files as one change, all or nothing. " +
			"Takes a unified diff, a V4A patch (*** Begin Patch) or SEARCH/REPLACE blocks.",
		Effect:  Alters,
		params:  []param{str("patch", "").must(), flag("dryRun", ""), flag("overwrite", "Let an added or moved file replace one")},
		returns: "One `A`, `M`, `D` or `R` line a file, and then the diff.",
		run: func(c *call) (Reply, error) {
			change, err := c.Workspace.Patch(c.ctx, filewright.PatchRequest{Patch: c.args["patch"].text, DryRun: c.args["dryRun"].on, Overwrite: c.args["overwrite"].on})
			if err != nil {
				return Reply{}, err
			}
			// The folders that came or went with the files go without saying.
			change.Files = slices.DeleteFunc(change.Files, func(file filewright.FileChange) bool { return file.Type == filewright.TypeDir })
			return c.summaryAndDiff(change, StatusRows(change)), nil
		},
	}
}

func writeFile() *Tool {
	return &Tool{
		Name: "write_file",
		Description: "Create a file, with its folders, or overwrite or append to one. An existing file keeps its encoding, line endings and mode. " +
			"To change a part of a file use edit_file.",
		Effect: Alters,
		params: []param{
			str("path", "").must(),
			str("content", "").must(),
			oneOf("ifExists", "Default overwrite", "overwrite", "fail", "append"),
			str("expectedHash", ""),
			oneOf("lineEndings", "", "lf", "crlf"),
			str("encoding", "e.g. utf-8-bom, utf-16le"),
			flag("executable", ""),
		},
		returns: "What was written.",
		run:     runWriteFile,
	}
}

func runWriteFile(c *call) (Reply, error) {
	req := filewright.WriteRequest{
		Path: c.args["path"].text, Content: c.args["content"].text, IfExists: filewright.IfExists(c.args["ifExists"].text),
		ExpectedHash: c.args["expectedHash"].text, LineEndings: c.args["lineEndings"].text, Encoding: c.args["encoding"].text,
	}
	if c.args.has("executable") {
		req.Executable = new(c.args["executable"].on)
	}
	change, err := c.Workspace.Write(c.ctx, req)
	if err != nil {
		return Reply{}, err
	}
	reply := changeReply(change, false)
	if reply.Text = noChanges; len(change.Files) > 0 {
		file, verb := change.Files[len(change.Files)-1], "Overwrote"
		if file.Action == filewright.ActionAdded {
			verb = "Created"
		} else if req.IfExists == filewright.IfExistsAppend {
			verb = "Appended to"
		}
		reply.Text = fmt.Sprintf("%s %s (%s).", verb, text.QuoteName(file.Path), text.Count(int(file.Size), "byte"))
	}
	return reply, nil
}

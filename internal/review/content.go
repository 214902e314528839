package review

import (
	"net/http"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// summaryOf says in a sentence what happened to a file, where its rows cannot, or would hide it.
func summaryOf(f *openFile) string {
	added, deleted := f.Action == filewright.ActionAdded, f.Action == filewright.ActionDeleted
	switch {
	case f.Secret:
		return "This file is protected as a secret, so its content is not shown."
	case f.Type == filewright.TypeDir && (added || deleted):
		return "An empty folder."
	case f.Type == filewright.TypeSpecial:
		return "A FIFO, socket or device."
	case f.Missing:
		return "There is no diff: the content is too large to compare, or is no longer kept."
	case f.Type == filewright.TypeLink:
		return linkSummary(f)
	case f.Size+f.OldSize == 0 && (added || deleted):
		return "An empty file."
	case f.Old == f.New && f.Action == filewright.ActionRenamed:
		return "Renamed, with no change to the content."
	case f.Old == f.New && f.OldMode != f.Mode && !added && !deleted:
		return "Only the permissions changed."
	case f.Old == f.New:
		return "There are no lines to show."
	case f.Binary:
		return binarySummary(f)
	case added || deleted:
		return ""
	}
	return textSummary(f)
}

func linkSummary(f *openFile) string {
	oldTarget, newTarget := shortened(f.Old, maxMessageBytes), shortened(f.New, maxMessageBytes)
	switch {
	case f.Action == filewright.ActionDeleted:
		return "A symbolic link, which led to " + oldTarget
	case f.Old == "" || f.Old == f.New:
		return "A symbolic link to " + newTarget
	}
	return "A symbolic link, which led to " + oldTarget + " and now leads to " + newTarget
}

func binarySummary(f *openFile) string {
	oldSize, newSize := text.Size(int64(len(f.Old))), text.Size(int64(len(f.New)))
	switch {
	case imageType(f, f.Old) != "" && f.New == "", imageType(f, f.New) != "" && (f.Old == "" || imageType(f, f.Old) != ""):
		return "" // the pictures say it all
	case f.Action == filewright.ActionAdded:
		return "A binary file of " + newSize + "."
	case f.Action == filewright.ActionDeleted:
		return "A binary file of " + oldSize + "."
	}
	return "A binary file, which had " + oldSize + " and now has " + newSize + "."
}

// textSummary names the changes that are easy to miss in the rows, or are not in them.
func textSummary(f *openFile) string {
	switch {
	case f.OldText == f.NewText:
		return "Only the encoding or the byte order mark changed."
	case text.ToLF(f.OldText) == text.ToLF(f.NewText):
		return "Only the line endings changed."
	}
	return ""
}

// maxImageBytes bounds an image that the browser is given to decode.
const maxImageBytes = 32 << 20

// imageType returns the media type of one side of a file, if its first bytes are those of a bitmap. The name
// does not count. An SVG can hold a script, and is shown as the text that it is.
func imageType(f *openFile, content string) string {
	const sniffedBytes = 512
	if !f.Binary || len(content) > maxImageBytes {
		return ""
	}
	switch sniffed := http.DetectContentType([]byte(content[:min(len(content), sniffedBytes)])); sniffed {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/x-icon":
		return sniffed
	}
	return ""
}

// imageSize returns the size of one side in words, or "" if it is no image.
func imageSize(f *openFile, content string) string {
	if imageType(f, content) == "" {
		return ""
	}
	return text.Size(int64(len(content)))
}

// serveImage takes scope, file, and side: old or new.
func (s *Server) serveImage(w http.ResponseWriter, r *http.Request) {
	args := r.URL.Query()
	f, err := s.diffs.file(r.Context(), args.Get("scope"), args.Get("file"))
	if err != nil {
		sendFailure(w, err)
		return
	}
	content := map[string]string{"old": f.Old, "new": f.New}[args.Get("side")]
	mediaType := imageType(f, content)
	if mediaType == "" {
		sendFailure(w, fault.New(fault.NotFound, "that side of the file is no image."))
		return
	}
	send(w, http.StatusOK, mediaType, []byte(content))
}

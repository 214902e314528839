package snapshot

import "github.com/filewright/filewright/internal/search/walk"

// Hint says where to look for differences between the disk and the snapshot. The rest is left as it is.
type Hint struct {
	// Folders may have other entries, or other content in their files.
	Folders []string
	// Trees may differ at any depth, as after a rename.
	Trees []string
}

// route is the folders that a scan with a hint visits: those named, and those on the way to them.
type route struct{ visited, whole map[string]bool }

func (s *Snapshot) routeFor(hint *Hint) route {
	r := route{visited: map[string]bool{}, whole: map[string]bool{}}
	if hint == nil || !s.HasPast() {
		r.addTree(".")
		return r
	}
	for _, folder := range hint.Folders {
		r.add(folder)
	}
	for _, folder := range s.restlessFolders() {
		r.add(string(folder))
	}
	for _, tree := range hint.Trees {
		r.addTree(tree)
	}
	return r
}

func (r route) add(folder string) {
	for ; !r.visited[folder]; folder, _ = walk.Split(folder) {
		r.visited[folder] = true
	}
}

func (r route) addTree(folder string) {
	r.add(folder)
	r.whole[folder] = true
}

package history

import (
	"encoding/json"
	"io"

	"github.com/klauspost/compress/s2"
)

// Head is the start of a record: who made the change and where, but not what it did. Its Move, Entries and
// Steps are empty.
type Head struct {
	Record
	// Alters is set if the record has a move or entries.
	Alters bool
}

// Head reads the head of a listed change, which costs the same however large that is. It reads each only once.
// The error is ErrDamaged also if the change has been pruned since.
func (s *Store) Head(listed Listed) (*Head, error) {
	if known, ok := s.heads.Load(listed.ID); ok {
		return known.(*Head), nil
	}
	f, info, err := openPack(s.changePath(listed.ID, listed.Undoes))
	if err != nil {
		return nil, asDamage(err)
	}
	defer f.Close()
	text, _, err := manifestOf(f, info.Size)
	if err != nil {
		return nil, asDamage(err)
	}
	defer release(text)
	head, err := decodeHead(text)
	if err != nil || head.ID != listed.ID || !head.wellFormed() {
		return nil, asDamage(err)
	}
	s.heads.Store(listed.ID, head)
	return head, nil
}

// release hands back the decompressor behind the text of a manifest.
func release(text *io.LimitedReader) { decompressors.Put(text.R.(*s2.Reader)) }

// decodeHead relies on the order in which a Record's fields are written.
func decodeHead(text io.Reader) (*Head, error) {
	head := &Head{}
	decoder := json.NewDecoder(text)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch key {
		case "move", "entries":
			head.Alters = true
			return head, nil
		case "id":
			err = decoder.Decode(&head.ID)
		case "label":
			err = decoder.Decode(&head.Label)
		case "undoes":
			err = decoder.Decode(&head.Undoes)
		case "reverts":
			err = decoder.Decode(&head.Reverts)
		case "locks":
			err = decoder.Decode(&head.Locks)
		case "origin":
			err = decoder.Decode(&head.Origin)
		case "observed":
			err = decoder.Decode(&head.Observed)
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return nil, err
		}
	}
	_, err := decoder.Token() // More is false also where the text breaks off
	return head, err
}

package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation is the Exif field that says how a photo's pixels are to be turned. A new JPEG has no such
// field, so the pixels themselves must be turned.
type orientation uint16

const upright orientation = 1

// readOrientation returns the orientation in a JPEG's Exif segment, which is a small TIFF file.
func readOrientation(jpeg []byte) orientation {
	const segmentLimit, orientationTag, entryBytes = 128 << 10, 0x0112, 12
	_, tiff, found := bytes.Cut(jpeg[:min(len(jpeg), segmentLimit)], []byte("Exif\x00\x00"))
	if !found || len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff)-2)):]
	entries := directory[2:]
	for count := order.Uint16(directory); count > 0 && len(entries) >= entryBytes; count-- {
		if order.Uint16(entries) == orientationTag {
			return orientation(order.Uint16(entries[8:]))
		}
		entries = entries[entryBytes:]
	}
	return upright
}

// The values 2 to 8 combine these three steps. The stored pixels are mirrored first.
func (o orientation) mirrorsX() bool  { return o == 2 || o == 3 || o == 7 || o == 8 }
func (o orientation) mirrorsY() bool  { return o == 3 || o == 4 || o == 6 || o == 7 }
func (o orientation) swapsAxes() bool { return o >= 5 && o <= 8 }

// size returns the size that an image has once it is turned.
func (o orientation) size(stored image.Point) image.Point {
	if o.swapsAxes() {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

func (o orientation) apply(stored *image.RGBA) *image.RGBA {
	if o == upright {
		return stored
	}
	size := stored.Bounds().Size()
	turned := image.NewRGBA(image.Rectangle{Max: o.size(size)})
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if o.mirrorsX() {
				to.X = size.X - 1 - x
			}
			if o.mirrorsY() {
				to.Y = size.Y - 1 - y
			}
			if o.swapsAxes() {
				to.X, to.Y = to.Y, to.X
			}
			turned.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return turned
}

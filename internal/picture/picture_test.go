package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

// halves returns an image whose left half is black and whose right half is white.
func halves(width, height int) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Black, color.White})
	for i := range img.Pix {
		img.Pix[i] = uint8(i % width * 2 / width)
	}
	return img
}

func encoded(mediaType string, img image.Image) []byte {
	var out bytes.Buffer
	switch mediaType {
	case typePNG:
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	case typeJPEG:
		_ = jpeg.Encode(&out, img, nil)
	case typeGIF:
		_ = gif.Encode(&out, img, nil)
	}
	return out.Bytes()
}

func prepare(t *testing.T, data []byte) (Picture, error) {
	return Prepare(t.Context(), "f", data, TypeOf(string(data)))
}

// shown prepares an image that must be changed, and decodes the result.
func shown(t *testing.T, data []byte, note string) image.Image {
	t.Helper()
	p, err := prepare(t, data)
	if err != nil || !strings.Contains(p.Note, note) || len(p.Data) > maxBytes {
		t.Fatalf("got %d bytes, the note %q and %v", len(p.Data), p.Note, err)
	}
	img, format, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil || p.Type != "image/"+format {
		t.Fatalf("got %s as %s: %v", format, p.Type, err)
	}
	return img
}

func isWhite(c color.Color) bool { return color.GrayModel.Convert(c).(color.Gray).Y > 200 }

func TestEachFormat(t *testing.T) {
	for _, mediaType := range []string{typePNG, typeJPEG, typeGIF} {
		small := encoded(mediaType, halves(200, 100))
		if p, err := prepare(t, small); err != nil || !bytes.Equal(p.Data, small) || p.Type != mediaType || p.Note != "" {
			t.Errorf("a small %s did not pass as it is: %q, %v", mediaType, p.Note, err)
		}
		for _, length := range []int{12, len(small) / 2, len(small) - 20} {
			if _, err := prepare(t, small[:length]); !fault.Is(err, fault.NotText) {
				t.Errorf("%s cut at %d: got %v", mediaType, length, err)
			}
		}
		img := shown(t, encoded(mediaType, halves(9000, 45)), "9000x45 pixels, and is shown scaled down to 2000x10")
		if isWhite(img.At(990, 5)) || !isWhite(img.At(1010, 5)) {
			t.Errorf("a scaled %s shows something else", mediaType)
		}
	}
}

func TestAThinImageKeepsAPixel(t *testing.T) {
	shown(t, encoded(typePNG, halves(1, 9000)), "1x2000")
}

func TestAGIFWithoutItsEndGivesItsFirstFrame(t *testing.T) {
	data := encoded(typeGIF, halves(20, 10))
	shown(t, data[:len(data)-1], "first frame")
}

func TestTooManyBytesAreCompressed(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	shown(t, encoded(typePNG, noise), "compressed")
}

func TestAClaimedSizeIsRefusedBeforeDecoding(t *testing.T) {
	data := encoded(typePNG, halves(2, 2))
	binary.BigEndian.PutUint32(data[16:], 60_000)
	binary.BigEndian.PutUint32(data[20:], 60_000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	if _, err := prepare(t, data); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

const turnedRight = "\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"

func TestAScaledPhotoIsUpright(t *testing.T) {
	data := encoded(typeJPEG, halves(4000, 20))
	img := shown(t, append([]byte("\xff\xd8"+turnedRight), data[2:]...), "20x4000 pixels, and is shown scaled down to 10x2000")
	if isWhite(img.At(5, 10)) || !isWhite(img.At(5, 1990)) {
		t.Error("the left side did not come to the top")
	}
}

const animatedWebP = "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x09\x00\x00\x09\x00\x00"

func TestAnAnimatedWebPIsCheckedForItsLength(t *testing.T) {
	if p, err := prepare(t, []byte(animatedWebP)); err != nil || p.Type != typeWebP {
		t.Errorf("whole: got %v", err)
	}
	if _, err := prepare(t, []byte(strings.Replace(animatedWebP, "\x16", "\x60", 1))); !fault.Is(err, fault.NotText) {
		t.Errorf("cut short: got %v", err)
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add([]byte(turnedRight))
	f.Fuzz(func(t *testing.T, data []byte) {
		turn := readOrientation(data)
		if size := turn.apply(image.NewRGBA(image.Rect(0, 0, 3, 2))).Bounds().Size(); size != turn.size(image.Pt(3, 2)) {
			t.Fatalf("orientation %d gives %v", turn, size)
		}
	})
}

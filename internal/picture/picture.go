// Package picture makes an image safe to send to a model. An API that is sent one which is damaged or
// too large rejects the request, and then every later one, since the image stays in the conversation.
package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"
	"runtime/debug"
	"strings"

	_ "golang.org/x/image/webp" // for image.Decode

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

const (
	// MaxFileBytes bounds the file of an image.
	MaxFileBytes = 64 << 20
	// maxSide is the most pixels each way that Anthropic's API takes once a conversation has many images.
	maxSide = 2000
	// maxBytes stays, in base64, under the 5 MB that model APIs take.
	maxBytes = 3_700_000
	// maxDecodedBytes bounds the memory for the pixels. A file of 100 KB can claim gigabytes.
	maxDecodedBytes = 512 << 20
)

// The media types.
const (
	typePNG  = "image/png"
	typeJPEG = "image/jpeg"
	typeGIF  = "image/gif"
	typeWebP = "image/webp"
)

// Picture is an image that may be sent.
type Picture struct {
	Data []byte
	// Type is the media type.
	Type string
	// Note says how Data differs from the file. It is empty if they are the same.
	Note string
}

// TypeOf returns the media type of a file that starts as a PNG, JPEG, GIF or WebP image does, or "".
func TypeOf(head string) string {
	switch {
	case strings.HasPrefix(head, "\x89PNG\r\n\x1a\n"):
		return typePNG
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return typeJPEG
	case (strings.HasPrefix(head, "GIF87a") || strings.HasPrefix(head, "GIF89a")) && strings.Contains(head, text.NUL):
		return typeGIF
	case len(head) > 14 && head[:4] == "RIFF" && head[8:14] == "WEBPVP":
		return typeWebP
	}
	return ""
}

// decoding has room for one image at a time, so that parallel calls do not multiply maxDecodedBytes.
var decoding = make(chan struct{}, 1)

// Prepare checks an image of the type that TypeOf gave, and scales it down if it is too large. file names it in errors.
func Prepare(ctx context.Context, file string, data []byte, mediaType string) (Picture, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Picture{}, damaged(file, err)
	}
	fits := max(config.Width, config.Height) <= maxSide && len(data) <= maxBytes
	if isAnimatedWebP(data) {
		return passAnimation(file, data, fits)
	}
	memory := int64(config.Width) * int64(config.Height)
	memory = min(memory, maxDecodedBytes+1) * bytesForEachPixel(config, data, mediaType)
	if memory > maxDecodedBytes {
		return Picture{}, fault.New(fault.TooLarge, "the image %s has %dx%d pixels, and to scale it down would take more than %s of memory. Use a smaller copy.",
			file, config.Width, config.Height, text.Size(maxDecodedBytes))
	}
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return Picture{}, fault.From(ctx.Err())
	}
	if memory > maxDecodedBytes/8 {
		defer debug.FreeOSMemory() // an idle server would hold it for minutes
	}
	return decodeAndFit(file, data, mediaType, fits)
}

func damaged(file string, cause error) error {
	return fault.New(fault.NotText, "%s starts as an image, but does not decode (%v). It is cut short or damaged, or is still being written. Make it again.", file, cause)
}

func bytesForEachPixel(config image.Config, data []byte, mediaType string) int64 {
	const progressiveMark = "\xff\xc2"
	_, isPaletted := config.ColorModel.(color.Palette)
	switch {
	case mediaType == typeJPEG && bytes.Contains(data, []byte(progressiveMark)):
		return 15 // the decoder holds a 32-bit number for each sample too
	case isPaletted:
		return 1
	case config.ColorModel == color.GrayModel && !bytes.Contains(data, []byte("tRNS")): // transparency makes it RGBA
		return 1
	case config.ColorModel == color.RGBA64Model, config.ColorModel == color.NRGBA64Model, config.ColorModel == color.Gray16Model:
		return 8
	}
	return 4
}

func isAnimatedWebP(data []byte) bool {
	const flagsAt, animationFlag = 20, 2
	return len(data) > flagsAt && string(data[8:16]) == "WEBPVP8X" && data[flagsAt]&animationFlag != 0
}

// passAnimation is for an animated WebP, which no decoder at hand reads. It can only be checked for its length.
func passAnimation(file string, data []byte, fits bool) (Picture, error) {
	const headerBytes = 8
	if size := int64(binary.LittleEndian.Uint32(data[4:])) + headerBytes; int64(len(data)) < size {
		return Picture{}, damaged(file, fmt.Errorf("it has %d of %d bytes", len(data), size))
	}
	if !fits {
		return Picture{}, fault.New(fault.TooLarge, "%s is an animation of more than %d pixels or %s, and cannot be scaled down. Use a still or a smaller copy.", file, maxSide, text.Size(maxBytes))
	}
	return Picture{Data: data, Type: typeWebP}, nil
}

func decodeAndFit(file string, data []byte, mediaType string, fits bool) (Picture, error) {
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Picture{}, damaged(file, err)
	}
	size := decoded.Bounds().Size()
	if decoded.Bounds().Empty() {
		return Picture{}, damaged(file, fmt.Errorf("it has %dx%d pixels", size.X, size.Y))
	}
	// Only a GIF's first frame has been decoded, so a later one may be cut short.
	const gifTrailer = "\x00;"
	endsEarly := mediaType == typeGIF && !bytes.HasSuffix(data, []byte(gifTrailer))
	if fits && !endsEarly {
		return Picture{Data: data, Type: mediaType}, nil
	}
	small := shrink(decoded, within(size, maxSide))
	scaled := small.Bounds().Size() != size
	if mediaType == typeJPEG {
		turn := readOrientation(data)
		small, size = turn.apply(small), turn.size(size)
	}
	p := encode(small, mediaType)
	shown := small.Bounds().Size()
	switch {
	case scaled:
		p.Note = fmt.Sprintf("The image has %dx%d pixels, and is shown scaled down to %dx%d.", size.X, size.Y, shown.X, shown.Y)
	case endsEarly:
		p.Note = "The GIF does not end properly, so only its first frame is shown."
	default:
		p.Note = fmt.Sprintf("The image has %s, and is shown compressed to %s.", text.Size(int64(len(data))), text.Size(int64(len(p.Data))))
	}
	return p, nil
}

// within returns a size scaled down, if need be, so that neither side is longer than limit.
func within(size image.Point, limit int) image.Point {
	longest := max(size.X, size.Y, limit)
	scale := func(side int) int { return max(int((int64(side)*int64(limit)+int64(longest/2))/int64(longest)), 1) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// encode gives at most maxBytes. It prefers PNG, which keeps text sharp, unless the original was a JPEG.
// The encoders fail only if their writer does.
func encode(img *image.RGBA, originalType string) Picture {
	var out bytes.Buffer
	if originalType != typeJPEG {
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
		if out.Len() <= maxBytes {
			return Picture{Data: out.Bytes(), Type: typePNG}
		}
	}
	opaque := image.NewRGBA(img.Bounds())
	draw.Draw(opaque, img.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, img.Bounds(), img, image.Point{}, draw.Over)
	for quality := 85; ; quality /= 2 { // even noise fits at the second try
		out.Reset()
		_ = jpeg.Encode(&out, opaque, &jpeg.Options{Quality: quality})
		if out.Len() <= maxBytes {
			return Picture{Data: out.Bytes(), Type: typeJPEG}
		}
	}
}

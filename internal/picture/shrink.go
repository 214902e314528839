package picture

import (
	"image"
	"image/draw"
)

const channels = 4

// shrink returns src at a size that is no larger. Each new pixel is the mean of the area that it covers,
// so thin lines fade rather than vanish. It holds one row at a time: the filters of x/image/draw would
// take 576 MB more for an image of 9,000 pixels each way.
func shrink(src image.Image, to image.Point) *image.RGBA {
	bounds := src.Bounds()
	dst := image.NewRGBA(image.Rectangle{Max: to})
	row := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	sums := make([]float32, len(row.Pix))
	for y := range to.Y {
		clear(sums)
		forEachCovered(y, to.Y, bounds.Dy(), func(srcY int, share float32) {
			draw.Draw(row, row.Bounds(), src, bounds.Min.Add(image.Pt(0, srcY)), draw.Src)
			for i, sample := range row.Pix {
				sums[i] += share * float32(sample)
			}
		})
		for x := range to.X {
			var pixel [channels]float32
			forEachCovered(x, to.X, bounds.Dx(), func(srcX int, share float32) {
				for c := range pixel {
					pixel[c] += share * sums[srcX*channels+c]
				}
			})
			for c, mean := range pixel {
				dst.Pix[dst.PixOffset(x, y)+c] = uint8(min(mean+0.5, 255))
			}
		}
	}
	return dst
}

// forEachCovered visits the pixels, of a line of srcCount, that lie under one pixel of a line of dstCount,
// each with its share of that one.
func forEachCovered(index, dstCount, srcCount int, visit func(srcIndex int, share float32)) {
	// Measured in units of which a source pixel has dstCount, every edge is a whole number.
	width := int64(dstCount)
	start, end := int64(index)*int64(srcCount), int64(index+1)*int64(srcCount)
	for i := start / width; i*width < end; i++ {
		overlap := min(end, (i+1)*width) - max(start, i*width)
		visit(int(i), float32(overlap)/float32(srcCount))
	}
}

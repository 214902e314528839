package disk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	// streamPrefix and a stream's name make the name of the attribute that carries it.
	streamPrefix = "windows.stream:"
	// maxStreamBytes bounds the alternate data streams of one entry, together.
	maxStreamBytes = 1 << 20
	// maxStreamList bounds the system's list of an entry's streams.
	maxStreamList = 1 << 20
)

// readStreams returns the alternate data streams of an open entry whose folders are pinned.
func readStreams(f *os.File) ([]Xattr, error) {
	names, err := streamNames(f)
	if err != nil {
		return nil, err
	}
	var streams []Xattr
	left := int64(maxStreamBytes)
	for _, name := range names {
		stream, err := openHandle(f.Name()+":"+name, windows.GENERIC_READ, shareAll, windows.OPEN_EXISTING)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(stream, left+1))
		stream.Close()
		if err != nil {
			return nil, err
		}
		left -= int64(len(content))
		if left < 0 {
			return nil, fmt.Errorf("its alternate data streams hold more than %d bytes, which would be lost", maxStreamBytes)
		}
		streams = append(streams, Xattr{streamPrefix + name, content})
	}
	return streams, nil
}

func streamNames(f *os.File) ([]string, error) {
	for size := 1 << 10; ; size *= 4 {
		list := make([]byte, size)
		switch err := windows.GetFileInformationByHandleEx(windows.Handle(f.Fd()), windows.FileStreamInfo, &list[0], uint32(size)); {
		case err == nil:
			return parseStreamList(list), nil
		case !errors.Is(err, windows.ERROR_MORE_DATA) && !errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER):
			return nil, nil // a folder without streams, or a file system without them
		case size >= maxStreamList:
			return nil, err
		}
	}
}

// parseStreamList returns the names in a chain of FILE_STREAM_INFO, but for that of the content itself.
func parseStreamList(list []byte) (names []string) {
	const headerSize = 24 // the offset of the next entry, the name's length, and two sizes
	for len(list) >= headerSize {
		next, length := int(binary.LittleEndian.Uint32(list)), int(binary.LittleEndian.Uint32(list[4:]))
		units := make([]uint16, min(length, len(list)-headerSize)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(list[headerSize+2*i:])
		}
		if name, isData := strings.CutSuffix(syscall.UTF16ToString(units), ":$DATA"); isData && len(name) > 1 {
			names = append(names, name[1:])
		}
		if next == 0 || next > len(list) {
			break
		}
		list = list[next:]
	}
	return names
}

func writeStream(path, name string, content []byte) error {
	if name == "" || strings.ContainsAny(name, `\/:`) {
		return windows.ERROR_INVALID_NAME
	}
	stream, err := openHandle(path+":"+name, windows.GENERIC_WRITE, shareAll, windows.CREATE_NEW)
	if err != nil {
		return err
	}
	_, err = stream.Write(content)
	return errors.Join(err, stream.Sync(), stream.Close())
}

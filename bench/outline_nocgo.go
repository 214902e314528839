//go:build !cgo

package main

import "errors"

func (b *bench) outlines() error { return errors.New("this group needs cgo, and so a C compiler") }

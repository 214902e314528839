//go:build !interop

package main

import "errors"

func (b *bench) review() error {
	return errors.New("this group drives a browser, and needs: go run -tags interop ./bench -only review")
}

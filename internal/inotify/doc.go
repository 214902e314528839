// Package inotify watches folders on Linux, on those file systems where no change goes unreported.
// On other systems it is empty.
package inotify

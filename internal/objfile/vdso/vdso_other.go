//go:build !linux

package vdso

import (
	"errors"

	"github.com/hotlens/hotlens/internal/objfile"
)

// Own fails, since only Linux has a vDSO.
func Own() (objfile.File, error) { return nil, errors.ErrUnsupported }

package castfile

import (
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

var headerKeys = []string{"format", "ranks", "tile", "order", "combine", "wrap", "clock"}

// readHeader reads a line whose "format" is given. Members, unless it is nil, overrides the line's own.
func readHeader(line []byte, format string, members model.Members) (castlog.Header, error) {
	if words.Fold(format) != Version {
		return castlog.Header{}, fmt.Errorf("the format is %.40q, but %q is needed here", format, Version)
	}
	header := castlog.Header{Order: castlog.FIFO}
	var group files.Header
	r := jsonfile.NewReaderAt(files.Source{Text: line}, 0)
	_, err := r.StrictObject(headerKeys, func(key string) (err error) {
		switch key {
		case "ranks", "tile":
			return r.HeaderKey(&group, key)
		case "order":
			header.Order, err = jsonfile.Parsed(r, castlog.ParseOrder)
			return err
		case "combine":
			combine, err := r.OneOf("sum", "min", "max", "append")
			header.Combine = model.Combine(combine)
			return err
		case "clock":
			clock, err := r.OneOf("own", "shared")
			header.SharedClock = clock == "shared"
			return err
		case "wrap":
			wrap, err := r.Integer()
			if err == nil && (wrap < 1 || wrap > castlog.MaxWrap) {
				return r.Errorf(`"wrap" is %d, not a width of 1 to %d bits`, wrap, castlog.MaxWrap)
			}
			header.Wrap = int(wrap)
			return err
		}
		return r.Skip()
	})
	if err != nil {
		return header, jsonfile.WithoutPlace(err)
	}
	header.Members = group.Members
	if members != nil {
		header.Members = members
	}
	return header, header.Validate()
}

func sameHeader(a, b castlog.Header) bool {
	sameMembers := files.SameMembers(a.Members, b.Members)
	a.Members = nil
	b.Members = nil
	return sameMembers && a == b
}

// checkFlags refuses the flags that mean nothing for a cast log.
func checkFlags(flags files.Header) error {
	if flags.Down != nil || flags.Op != "" || flags.Entries != nil {
		return errors.New("--down, --op and --root do not apply to a cast log, whose events say who casts and who crashes")
	}
	return nil
}

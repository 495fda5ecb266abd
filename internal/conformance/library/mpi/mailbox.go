package mpi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// mailbox is the pair of files through which one rank is reached.
type mailbox struct {
	orders, replies *os.File
	unread          []byte
}

// reply is a line from the driver.
type reply struct{ word, rest string }

func openMailbox(folder string, rank int) (*mailbox, error) {
	create := func(name string) (*os.File, error) {
		path := filepath.Join(folder, fmt.Sprint(name, ".", rank))
		_ = os.Remove(path) // an earlier launch's
		return os.Create(path)
	}
	orders, ordersErr := create("orders")
	replies, repliesErr := create("replies")
	return &mailbox{orders: orders, replies: replies}, errors.Join(ordersErr, repliesErr)
}

// update replaces latest with the last whole line that has come, if any has.
func (m *mailbox) update(latest *reply) error {
	more, err := io.ReadAll(m.replies)
	m.unread = append(m.unread, more...)
	for {
		line, rest, whole := bytes.Cut(m.unread, []byte("\n"))
		if !whole {
			return err
		}
		m.unread = rest
		latest.word, latest.rest, _ = strings.Cut(string(line), " ")
	}
}

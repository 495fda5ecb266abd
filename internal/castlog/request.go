package castlog

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// A Request is a cast that is asked for on a command line, as SENDER:RANKS.
type Request struct {
	// Sender is a member's rank in plain digits, or any other text, which names a caller.
	Sender string
	// To is nil for all members.
	To *model.RankSet
}

// ParseRequest reads "a:all" or "2:0-3,8".
func ParseRequest(text string) (Request, error) {
	sender, to, _ := strings.Cut(text, ":")
	request := Request{Sender: strings.TrimSpace(sender)}
	if n, err := strconv.ParseFloat(request.Sender, 64); err == nil && strings.ContainsAny(request.Sender, "0123456789") {
		rank, err := strconv.ParseUint(request.Sender, 10, 62)
		if err != nil {
			return request, fmt.Errorf("the sender %v is a number but not a rank", n)
		}
		request.Sender = fmt.Sprint(rank)
	}
	if request.Sender == "" || strings.Trim(to, "[], ") == "" {
		return request, fmt.Errorf("%.40q is not SENDER:RANKS, such as a:all or 2:0-3", text)
	}
	if words.Fold(to) == "all" {
		return request, nil
	}
	ranks, err := model.ParseRanks(to)
	request.To = &ranks
	return request, err
}

func (r Request) String() string {
	if r.To == nil {
		return r.Sender + ":all"
	}
	return r.Sender + ":" + r.To.String()
}

// MarshalText writes what [ParseRequest] reads.
func (r Request) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText is [ParseRequest].
func (r *Request) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRequest(string(text))
	return err
}

// Resolve returns the sender and the destinations of a request.
func (l *Log) Resolve(r Request) (sender Process, to *Set, err error) {
	if rank, notRank := strconv.ParseUint(r.Sender, 10, 62); notRank != nil {
		sender = l.Caller(r.Sender)
	} else {
		sender, err = l.Member(model.Rank(rank))
	}
	if err != nil {
		return 0, nil, err
	}
	ranks := model.Group{Members: l.Members}.Live()
	if r.To != nil {
		ranks = r.To.All()
	}
	to, err = l.NewSet(ranks)
	return sender, to, err
}

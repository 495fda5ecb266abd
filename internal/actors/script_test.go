package actors

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A script is a handler that is written as rules, of which the first that fits a question answers it:
//
//	RANK on EVENT in STATE: ACTION; ACTION
//
// The three are regular expressions, and "in STATE" may be left out. An event is "start", "cast ID", "down RANK",
// "timeout", or a message's body, which is a word. Every state starts as 0. In an action, $ is the id or the body.
type script struct {
	promise Promise
	rules   []rule
	// restarts is what the action "remember" puts in the state, which a pure handler could not know.
	restarts int
	// questionsLeft, if above 0, counts down to the batch that cannot be asked.
	questionsLeft int
}

type rule struct {
	pattern *regexp.Regexp
	actions string
}

func newScript(promise Promise, lines []string) *script {
	s := &script{promise: promise}
	for _, line := range lines {
		head, actions, _ := strings.Cut(line, ":")
		rank, rest, _ := strings.Cut(head, " on ")
		event, state, _ := strings.Cut(rest, " in ")
		pattern := fmt.Sprintf(`^(%s)\n(%s)\n(%s)$`, rank, event, cmp.Or(state, ".*"))
		s.rules = append(s.rules, rule{regexp.MustCompile(pattern), actions})
	}
	return s
}

func (s *script) Promise() Promise { return s.promise }
func (s *script) Restart()         { s.restarts++ }

func (s *script) Ask(questions []Question) (answers []Answer, _ error) {
	if s.questionsLeft > 0 {
		if len(questions) >= s.questionsLeft {
			return nil, errors.New("the time ran out")
		}
		s.questionsLeft -= len(questions)
	}
	for _, q := range questions {
		answers = append(answers, s.answer(q))
	}
	return answers, nil
}

func (s *script) answer(q Question) Answer {
	event := eventJSON{Kind: "start"}
	_ = json.Unmarshal([]byte(q.Event), &event) // a start has none
	subject := event.ID + strings.Trim(string(event.Body), `"`)
	name := strings.TrimSpace(strings.TrimPrefix(event.Kind, "message") + " " + subject)
	if event.Rank != nil {
		name += fmt.Sprint(" ", *event.Rank)
	}
	answer := Answer{State: cmp.Or(q.State, "0")}
	for _, r := range s.rules {
		if r.pattern.MatchString(strings.Trim(q.Rank, `"`) + "\n" + name + "\n" + answer.State) {
			for action := range strings.SplitSeq(strings.ReplaceAll(r.actions, "$", subject), ";") {
				s.act(&answer, strings.Fields(action), q, event)
			}
			break
		}
	}
	return answer
}

func (s *script) act(answer *Answer, action []string, q Question, event eventJSON) {
	if len(action) == 0 {
		return
	}
	switch action[0] {
	case "send":
		for _, to := range receivers(action[1], q, event) {
			answer.Send = append(answer.Send, Message{to, strconv.Quote(action[2])})
		}
	case "deliver":
		answer.Deliver = append(answer.Deliver, action[1])
	case "result":
		result := Result{ID: action[1]}
		_ = json.Unmarshal([]byte(action[2]), &result.Value)
		answer.Results = append(answer.Results, result)
	case "fail":
		answer.Results = append(answer.Results, Result{ID: action[1], Error: new("no luck")})
	case "state":
		answer.State = action[1]
	case "count":
		answer.State = strconv.Itoa(testkit.Must(strconv.Atoi(answer.State)) + 1)
	case "remember":
		answer.State = strconv.Itoa(s.restarts)
	case "timer":
		answer.Timer = true
	case "watch":
		answer.Watches = true
	case "panic":
		*answer = Answer{Failure: spec.Found(spec.ConformNoCrash, "panic", "it panics in process %d", s.restarts)}
	case "hang":
		*answer = Answer{Failure: spec.Found(spec.ConformTimely, "timeout", "it hangs")}
	case "later": // the rest of the action happens only in a fresh process
		if s.restarts > 0 {
			s.act(answer, action[1:], q, event)
		}
	default:
		panic("no such action: " + action[0])
	}
}

// receivers knows "all" the destinations of a cast, "back" to the sender, and the "next" member if there is one.
func receivers(word string, q Question, event eventJSON) (addresses []string) {
	switch word {
	case "all":
		for _, rank := range event.To {
			addresses = append(addresses, fmt.Sprint(rank))
		}
		return addresses
	case "back":
		return []string{string(event.From)}
	case "next":
		var tile model.Tile
		_ = json.Unmarshal([]byte(q.Tile), &tile)
		if next := testkit.Must(strconv.Atoi(q.Rank)) + 1; next < tile.Len() {
			return []string{strconv.Itoa(next)}
		}
		return nil
	}
	if _, err := strconv.Atoi(word); err != nil {
		word = strconv.Quote(word)
	}
	return []string{word}
}
